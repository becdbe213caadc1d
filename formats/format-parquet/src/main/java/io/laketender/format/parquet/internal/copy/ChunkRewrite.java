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
import java.util.stream.LongStream;
import org.apache.parquet.format.SchemaElement;

/** The fast path: a rewrite that moves encoded bytes, for inputs already in the output's schema. */
public final class ChunkRewrite {
  private static final int MOST_WORKERS = 16;

  /** Joining takes about three times the bytes joined, and two workers should fit. */
  private static final int MEMORY_PER_JOINED_BYTE = 5;

  private final RewriteContext context;
  private final RewriteJob job;
  private final List<SchemaElement> schema;
  private final List<RowGroupBuilder> groups;
  private final Deque<Scratch> idle = new ConcurrentLinkedDeque<>();

  private ChunkRewrite(
      RewriteContext context, RewriteJob job, List<SchemaElement> schema, Compression compression) {
    this.context = context;
    this.job = job;
    this.schema = schema;
    WriteOptions options = job.layout().options();
    List<OutputColumn> columns = OutputColumn.of(schema, job.embedded());
    // Half a file per row group leaves room for sizes that differ from their estimate.
    var planner =
        new RowGroupPlanner(
            options,
            Math.max(1, job.fileBytes() / 2),
            Math.max(1, context.memoryLimit() / MEMORY_PER_JOINED_BYTE));
    groups =
        planner.plan(job.sources()).stream()
            .map(
                ranges ->
                    new RowGroupBuilder(columns, compression, options.parquetVersion() > 1, ranges))
            .toList();
  }

  /** Empty if the job needs DuckDB's semantics. */
  public static Optional<ChunkRewrite> plan(RewriteContext context, RewriteJob job) {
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
    return Optional.of(new ChunkRewrite(context, job, schema.get(), compression.get()));
  }

  public List<WrittenFile> run() {
    long[] memory = groups.stream().mapToLong(RowGroupBuilder::memory).toArray();
    long limit = Math.min(context.memoryLimit(), Integer.MAX_VALUE);
    long perWorker = LongStream.of(memory).filter(bytes -> bytes <= limit).max().orElse(limit);
    int workers =
        (int) Math.min(Math.min(MOST_WORKERS, groups.size()), context.memoryLimit() / perWorker);
    Turns turns = new Turns(groups.size(), workers);
    try (var files = new DataFileWriter(context, job, schema)) {
      Runnable worker =
          () -> turns.work(index -> prepare(groups.get(index), memory[index] <= limit, files));
      context.workers().run(Collections.nCopies(workers, worker));
      return files.finish();
    }
  }

  /** Does what can be done beside other workers, and returns the rest. */
  private Runnable prepare(RowGroupBuilder group, boolean fitsInMemory, DataFileWriter files) {
    if (!fitsInMemory) {
      return () -> {
        group.stream(context.store(), files);
        context.advance(group.rows());
      };
    }
    Scratch scratch = Objects.requireNonNullElseGet(idle.poll(), Scratch::new);
    List<OutputChunk> chunks = group.build(context, scratch);
    return () -> {
      ParquetWriter file = files.fileFor(chunks.stream().mapToLong(OutputChunk::length).sum());
      file.add(chunks);
      file.endRowGroup(group.rows());
      idle.push(scratch);
      context.advance(group.rows());
    };
  }

  private static boolean hasOutputSchema(RewriteJob job) {
    Set<Source.Shape> shapes = Collections.newSetFromMap(new IdentityHashMap<>());
    job.sources().forEach(source -> shapes.add(source.shape()));
    return shapes.stream()
        .allMatch(
            shape ->
                ParquetSchema.interchangeable(
                    shape.schema(),
                    ParquetSchema.of(EmbeddedColumn.after(job.layout().columns(), shape.embedded()))
                        .orElseThrow()));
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
