package io.laketender.format.parquet.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.crypto.FileKey;
import io.laketender.format.parquet.internal.crypto.FileKeys;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.DatedDeletes;
import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.format.parquet.internal.model.WriteOptions;
import io.laketender.format.parquet.internal.model.WrittenDeletes;
import io.laketender.format.parquet.internal.model.WrittenFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB writes the encrypted inputs and reads the outputs. */
class EncryptionTest {
  private static final String SECRET = "a secret that no file may show";
  private static final List<Column> COLUMNS =
      List.of(Column.of(0, "id", "int64"), Column.of(1, "text", "varchar"));
  private static final WriteOptions UNCOMPRESSED =
      new WriteOptions("uncompressed", null, 1, 122_880, null, 1L << 29);

  @TempDir Path folder;
  private Bench bench;
  private final FileKeys keys = FileKeys.of(Map.of());
  private ParquetFiles files;
  private long nextRowId;

  @BeforeEach
  void open() {
    bench = new Bench(folder);
    bench.query("SET force_mbedtls_unsafe = true");
    files = new ParquetFiles(bench, keys);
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
  void mergesUnderANewKey(int rows, long memory, boolean sorted) throws IOException {
    bench.memoryLimit = memory;
    SortKey[] order = sorted ? new SortKey[] {new SortKey("id", true, false)} : new SortKey[0];
    Rewrite rewrite =
        new Rewrite(
            Rewrite.Kind.MERGE,
            bench.layout(COLUMNS, UNCOMPRESSED, order),
            List.of(encrypted(rows), encrypted(rows)));

    List<WrittenFile> written = files.rewrite(rewrite);

    WrittenFile merged = written.get(0);
    files.verify(merged.location(), merged.sizeBytes(), merged.footerSize(), 2L * rows, true);
    assertThat(
            bench.value(
                "SELECT count(DISTINCT id), min(text), max(text) FROM " + scan(merged.location())))
        .isEqualTo(2 * rows + "|" + SECRET + "|" + SECRET);
    assertThat(files.fingerprintOutputs(rewrite, written))
        .isEqualTo(files.fingerprintInputs(rewrite));
    assertThat(showsSecret(Path.of(merged.location().toString()))).isFalse();
  }

  @Test
  void keepsPlainTextOutOfTheTemporaryFolder() {
    List<Boolean> seen = new ArrayList<>();
    // Progress is reported while the inputs and the output still lie in the folder.
    bench.onAdvance =
        () -> {
          try (Stream<Path> scratch = Files.walk(bench.temporaryFolder())) {
            for (Path file : scratch.filter(Files::isRegularFile).toList()) {
              seen.add(showsSecret(file));
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };

    files.rewrite(
        new Rewrite(
            Rewrite.Kind.MERGE,
            bench.layout(COLUMNS, UNCOMPRESSED, new SortKey("id", true, false)),
            List.of(encrypted(10), encrypted(10))));

    assertThat(seen).hasSizeGreaterThanOrEqualTo(3).containsOnly(false);
  }

  @Test
  void encryptsADeleteFile() {
    WrittenDeletes written =
        files.writeDeletes(
            Location.of(folder),
            Location.parse("/data.parquet"),
            new DatedDeletes(List.of(), List.of(new Deletion(9, 4L))));

    assertThat(bench.query("FROM " + scan(written.location())))
        .containsExactly("/data.parquet|9|4");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void refusesAChangedPage(boolean sorted) throws IOException {
    DataFile file = encrypted(70_000);
    Path path = Path.of(file.location().toString());
    byte[] bytes = Files.readAllBytes(path);
    bytes[400] ^= 1;
    Files.write(path, bytes);
    SortKey[] order = sorted ? new SortKey[] {new SortKey("id", true, false)} : new SortKey[0];
    Layout layout = bench.layout(COLUMNS, UNCOMPRESSED, order);

    assertThatThrownBy(() -> files.rewrite(new Rewrite(Rewrite.Kind.MERGE, layout, List.of(file))))
        .hasMessageContainingAll(path + " is damaged", "does not decrypt");
  }

  @Test
  void onlyTheKeyThatWrappedAnotherUnwrapsIt() {
    FileKey outer = FileKey.generate();
    FileKey inner = FileKey.generate();

    String wrapped = outer.wrap(inner);

    assertThat(outer.unwrap(wrapped).map(FileKey::toBase64)).contains(inner.toBase64());
    assertThat(inner.unwrap(wrapped)).isEmpty();
  }

  private DataFile encrypted(int rows) {
    Path path = folder.resolve(nextRowId + ".parquet");
    Location location = Location.of(path);
    keys.generate(location);
    bench.query(
        "COPY (SELECT range AS id, '%s' AS text FROM range(%d, %d)) TO '%s' (FIELD_IDS 'auto', COMPRESSION uncompressed, ENCRYPTION_CONFIG %s)"
            .formatted(SECRET, nextRowId, nextRowId + rows, path, config(location)));
    nextRowId += rows;
    return new DataFile(
        location, path.toFile().length(), rows, nextRowId - rows, 1, null, null, List.of());
  }

  private String scan(Location file) {
    return "read_parquet('%s', encryption_config = %s)".formatted(file, config(file));
  }

  private String config(Location file) {
    return "{footer_key_value: from_base64('%s')}".formatted(keys.keyOf(file).toBase64());
  }

  private static boolean showsSecret(Path file) throws IOException {
    return Files.readString(file, StandardCharsets.ISO_8859_1).contains(SECRET);
  }
}
