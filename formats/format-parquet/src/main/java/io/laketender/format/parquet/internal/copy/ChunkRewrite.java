package io.laketender.format.parquet.internal.copy;

import io.laketender.core.format.RewriteContext;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.ParquetSchema;
import io.laketender.format.parquet.internal.model.WriteOptions;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.format.parquet.internal.page.Chunk;
import io.laketender.format.parquet.internal.page.Compression;
import io.laketender.format.parquet.internal.page.OutputChunk;
import io.laketender.format.parquet.internal.page.ParquetWriter;
import io.laketender.format.parquet.internal.page.Scratch;
import io.laketender.format.parquet.internal.source.FileAccess;
import io.laketender.format.parquet.internal.source.RewriteJob;
import io.laketender.format.parquet.internal.source.Source;
import io.laketender.format.parquet.internal.source.SourceGroup;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** The fast path: a rewrite that moves encoded bytes, for inputs already in the output's schema. */
public final class ChunkRewrite {
  private static final int MOST_WORKERS = 16;

  /** Joining takes about three times the bytes joined, and two workers should fit. */
  private static final int MEMORY_PER_JOINED_BYTE = 5;

  /** Files end between row groups, so smaller groups bring them closer to the target size. */
  private static final int ROW_GROUPS_PER_FILE = 4;

  private final FileAccess access;
  private final RewriteContext context;
  private final RewriteJob job;
  private final List<SchemaElement> schema;
  private final List<RowGroupBuilder> groups;
  private final Deque<Scratch> idle = new ConcurrentLinkedDeque<>();

  private ChunkRewrite(
      FileAccess access, RewriteJob job, List<SchemaElement> schema, Compression compression) {
    this.access = access;
    this.context = access.context();
    this.job = job;
    this.schema = schema;
    WriteOptions options = job.layout().options();
    List<OutputColumn> columns = OutputColumn.of(schema, job.embedded());

    var planner =
        new RowGroupPlanner(
            options,
            Math.max(1, job.fileBytes() / ROW_GROUPS_PER_FILE),
            Math.max(1, context.memoryLimit() / MEMORY_PER_JOINED_BYTE));
    groups =
        planner.plan(job.sources()).stream()
            .map(
                ranges ->
                    new RowGroupBuilder(columns, compression, options.parquetVersion() > 1, ranges))
            .toList();
  }

  /** Empty if the job needs DuckDB's semantics. */
  public static Optional<ChunkRewrite> plan(FileAccess access, RewriteJob job) {
    Layout layout = job.layout();
    Optional<List<SchemaElement>> schema =
        ParquetSchema.of(EmbeddedColumn.after(layout.columns(), job.embedded()));
    Optional<Compression> compression =
        Compression.named(layout.options().compression(), layout.options().compressionLevel());
    if (schema.isEmpty()
        || compression.isEmpty()
        || !layout.sortOrder().keys().isEmpty()
        || !hasOutputSchema(job)
        || !job.sources().stream().allMatch(ChunkRewrite::isDecodable)) {
      return Optional.empty();
    }
    requireAsAllInputsDo(schema.get(), job);
    return Optional.of(new ChunkRewrite(access, job, schema.get(), compression.get()));
  }

  public List<WrittenFile> run() {
    long[] memory = groups.stream().mapToLong(RowGroupBuilder::memory).toArray();
    long limit = Math.min(context.memoryLimit(), Integer.MAX_VALUE);
    long perWorker = LongStream.of(memory).filter(bytes -> bytes <= limit).max().orElse(limit);
    int workers =
        (int) Math.min(Math.min(MOST_WORKERS, groups.size()), context.memoryLimit() / perWorker);
    try (var files = new DataFileWriter(access, job, schema)) {
      context
          .workers()
          .runInOrder(
              groups.size(),
              workers,
              index -> prepare(groups.get(index), memory[index] <= limit, files));
      return files.finish();
    }
  }

  /** Does what can be done beside other workers, and returns the rest. */
  private Runnable prepare(RowGroupBuilder group, boolean fitsInMemory, DataFileWriter files) {
    if (!fitsInMemory) {
      return () -> {
        group.stream(files);
        context.advance(group.rows());
      };
    }
    Scratch scratch = Objects.requireNonNullElseGet(idle.poll(), Scratch::new);
    List<OutputChunk> chunks = group.build(access, scratch);
    return () -> {
      ParquetWriter file = files.fileFor(chunks.stream().mapToLong(OutputChunk::length).sum());
      file.add(chunks);
      file.endRowGroup(group.rows());
      idle.push(scratch);
      context.advance(group.rows());
    };
  }

  private static boolean hasOutputSchema(RewriteJob job) {
    return shapes(job).stream()
        .allMatch(
            shape ->
                ParquetSchema.fits(
                    shape.schema(),
                    ParquetSchema.of(EmbeddedColumn.after(job.layout().columns(), shape.embedded()))
                        .orElseThrow()));
  }

  /** Requires the table's fields that every input requires, so that their chunks can be copied. */
  private static void requireAsAllInputsDo(List<SchemaElement> schema, RewriteJob job) {
    Set<Source.Shape> shapes = shapes(job);
    IntStream.range(1, schema.size() - job.embedded().size())
        .filter(
            index ->
                shapes.stream()
                    .allMatch(
                        shape ->
                            shape.schema().get(index).getRepetition_type()
                                == FieldRepetitionType.REQUIRED))
        .forEach(index -> schema.get(index).setRepetition_type(FieldRepetitionType.REQUIRED));
  }

  private static Set<Source.Shape> shapes(RewriteJob job) {
    Set<Source.Shape> shapes = Collections.newSetFromMap(new IdentityHashMap<>());
    job.sources().forEach(source -> shapes.add(source.shape()));
    return shapes;
  }

  private static boolean isDecodable(Source source) {
    for (SourceGroup group : source.groups()) {
      for (Chunk chunk : group.chunks()) {
        if (!Compression.supports(chunk.codec())) {
          return false;
        }
      }
    }
    return source.file().mapping() == null;
  }
}
