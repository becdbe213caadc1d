package io.laketender.benchmarks.kernels;

import io.laketender.benchmarks.ducklake.LakeInputs;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.page.Chunk;
import io.laketender.format.parquet.internal.page.ChunkInput;
import io.laketender.format.parquet.internal.page.ChunkReader;
import io.laketender.format.parquet.internal.page.ChunkWriter;
import io.laketender.format.parquet.internal.page.Compression;
import io.laketender.format.parquet.internal.page.Footer;
import io.laketender.format.parquet.internal.page.InputFile;
import io.laketender.format.parquet.internal.page.Leaf;
import io.laketender.format.parquet.internal.page.OutputChunk;
import io.laketender.format.parquet.internal.page.Page;
import io.laketender.format.parquet.internal.page.RowFilter;
import io.laketender.format.parquet.internal.page.Scratch;
import io.laketender.storage.local.LocalStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.parquet.format.FileMetaData;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** One column chunk of events as DuckDB writes it, in nanoseconds for each stored value. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ParquetKernels.ROWS)
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 10, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public class ParquetKernels {
  static final int ROWS = 100_000;

  @Param({"id", "kind", "msg"})
  public String column = "";

  private final Scratch scratch = new Scratch();
  private final BitSet keptRows = new BitSet();

  @SuppressWarnings("NullAway.Init")
  private Stored stored;

  private record Stored(Location file, ByteBuffer bytes, Leaf leaf, Chunk chunk) {}

  @Setup
  public void writeChunk() throws IOException {
    IntStream.range(0, ROWS).filter(row -> row % 7 != 0).forEach(keptRows::set);
    Path file = Files.createTempFile("events", ".parquet");
    try {
      LakeInputs.writeEvents(ROWS, file);
      stored = load(file);
    } finally {
      Files.delete(file);
    }
  }

  @Benchmark
  public void decode(Blackhole pages) {
    read(pages::consume);
  }

  /** Decodes, drops every seventh row, and encodes again. */
  @Benchmark
  public OutputChunk filter() {
    scratch.clearOutput();
    int dictionaryLimit = stored.chunk().hasDictionary() ? Integer.MAX_VALUE : 0;
    ChunkWriter.Style style = new ChunkWriter.Style(Compression.SNAPPY, dictionaryLimit, false);
    ChunkWriter writer = new ChunkWriter(stored.leaf(), style, scratch, null);
    read(new RowFilter(stored.leaf(), keptRows, writer));
    return writer.finish();
  }

  private void read(Consumer<Page> pages) {
    new ChunkReader(stored.file(), stored.leaf(), stored.chunk(), scratch)
        .read(ChunkInput.of(stored.bytes().slice(), null), ROWS, pages);
  }

  private Stored load(Path file) throws IOException {
    Location location = Location.of(file);
    byte[] content = Files.readAllBytes(file);
    FileMetaData footer =
        Footer.read(InputFile.of(new LocalStore(), location, content.length, null)).metadata();
    List<Leaf> leaves = Leaf.of(footer.getSchema());
    int index = leaves.stream().map(Leaf::path).toList().indexOf(List.of(column));
    Chunk chunk = Chunk.of(footer.getRow_groups().get(0).getColumns().get(index).getMeta_data());
    ByteBuffer bytes = ByteBuffer.wrap(content, (int) chunk.start(), (int) chunk.length());
    return new Stored(location, bytes, leaves.get(index), chunk);
  }
}
