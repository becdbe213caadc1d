package io.laketender.format.parquet.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.format.parquet.internal.model.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No path may put a damaged page, or the values read from one, into a new file. */
class DamagedPagesTest {
  private static final List<Column> COLUMNS = List.of(Column.of(0, "v", "int64"));
  private static final int COPIED_ROWS = 70_000;

  @TempDir Path folder;
  private Bench bench;

  @BeforeEach
  void open() {
    bench = new Bench(folder);
  }

  @AfterEach
  void close() {
    bench.close();
  }

  @ParameterizedTest(name = "{0} rows in {1} bytes, sorted: {2}")
  @CsvSource({
    "100, 128000000, false",
    "70000, 128000000, false",
    "70000, 1, false",
    "100, 128000000, true"
  })
  void refusesAPageThatFailsItsChecksum(int rows, long memory, boolean sorted) throws IOException {
    DataFile file = withOneWrongBit(rows);
    bench.memoryLimit = memory;
    SortKey[] keys = sorted ? new SortKey[] {new SortKey("v", true, false)} : new SortKey[0];

    assertRefused(bench.layout(COLUMNS, options("uncompressed"), keys), file, "fails its checksum");
  }

  @Test
  void aFullVerifyReportsAFailedChecksum() throws IOException {
    DataFile file = withOneWrongBit(100);

    assertThatThrownBy(() -> bench.files.verify(file.location(), file.sizeBytes(), null, 100, true))
        .hasMessageContainingAll(file.location() + " is damaged", "fails its checksum");
  }

  @ParameterizedTest
  @CsvSource({"snappy, 128000000", "snappy, 1", "zstd, 128000000", "gzip, 1", "lz4_raw, 1"})
  void refusesToCopyAPageThatNoLongerDecompresses(String codec, long memory) throws IOException {
    DataFile file =
        bench.append(
            "SELECT range * range AS v FROM range(" + COPIED_ROWS + ")",
            "FIELD_IDS 'auto', COMPRESSION " + codec);
    change(file, bytes -> Arrays.fill(bytes, 100, 3000, (byte) 0xFF));
    bench.memoryLimit = memory;

    assertRefused(bench.layout(COLUMNS, options(codec)), file, "column v cannot be decoded");
  }

  private void assertRefused(Layout layout, DataFile file, String problem) {
    Rewrite rewrite = new Rewrite(Rewrite.Kind.MERGE, layout, List.of(file));
    assertThatThrownBy(() -> bench.files.rewrite(rewrite))
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContainingAll(file.location().toString(), problem);
    try (Stream<ObjectInfo> files = bench.store.list(layout.directory())) {
      assertThat(files.map(ObjectInfo::location)).isSubsetOf(file.location());
    }
  }

  /** DuckDB writes no checksums, but the Java path does. */
  private DataFile withOneWrongBit(int rows) throws IOException {
    DataFile input = bench.append("SELECT range AS v FROM range(" + rows + ")");
    DataFile file =
        Bench.asInput(bench.merge(bench.layout(COLUMNS, options("uncompressed")), input), 1);
    change(file, bytes -> bytes[400] ^= 1);
    return file;
  }

  private static void change(DataFile file, Consumer<byte[]> damage) throws IOException {
    Path path = Path.of(file.location().toString());
    byte[] bytes = Files.readAllBytes(path);
    damage.accept(bytes);
    Files.write(path, bytes);
  }

  private static WriteOptions options(String codec) {
    return new WriteOptions(codec, null, 1, 122_880, null, 1L << 29);
  }
}
