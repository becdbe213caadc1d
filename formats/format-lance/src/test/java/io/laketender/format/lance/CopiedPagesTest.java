package io.laketender.format.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.storage.local.LocalStore;
import io.laketender.testsupport.lance.Batches;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A page that no longer decompresses must not reach a new file, however it would be copied. */
class CopiedPagesTest {
  private static final int LARGE = 33_000;
  private static final String ZSTD_MAGIC =
      new String(HexFormat.of().parseHex("28b52ffd"), StandardCharsets.ISO_8859_1);
  private static final Map<String, String> ZSTD = Map.of("lance-encoding:compression", "zstd");

  private final DirectContext context = new DirectContext(new LocalStore(false), 256 << 20);
  @TempDir Path folder;

  /** Columns that Lance compresses in different places. */
  enum Column {
    TEXT(text(ZSTD), id -> "row " + id),
    WIDE_TEXT(text(ZSTD), id -> ("row " + id).repeat(100)),
    LIST_OF_TEXT(
        new Field("list", FieldType.nullable(ArrowType.List.INSTANCE), List.of(text(ZSTD))),
        id -> List.of("row " + id)),
    DICTIONARY(
        text(Map.of("lance-encoding:dict-values-compression", "zstd")),
        id -> "one of a few kinds, number " + id % 7);

    @SuppressWarnings("ImmutableEnumChecker")
    private final Field field;

    @SuppressWarnings("ImmutableEnumChecker")
    private final LongFunction<Object> value;

    Column(Field field, LongFunction<Object> value) {
      this.field = field;
      this.value = value;
    }

    Batches rows(int count) {
      return Batches.of(
          new Schema(List.of(field)),
          LongStream.range(0, count).toArray(),
          id -> new Object[] {value.apply(id)});
    }
  }

  @ParameterizedTest
  @CsvSource({
    "TEXT, V2_0, AUTO",
    "TEXT, V2_1, AUTO",
    "TEXT, V2_2, TRY_COPY",
    "WIDE_TEXT, V2_2, FORCE_COPY",
    "LIST_OF_TEXT, V2_0, AUTO",
    "LIST_OF_TEXT, V2_2, FORCE_COPY",
    "DICTIONARY, V2_2, AUTO"
  })
  void aSoundPageIsCopiedAndADamagedOneNamesItsFile(
      Column column, FileVersion version, RewriteMode mode) throws IOException {
    JudgedTable table = new JudgedTable(folder.resolve("t.lance"));
    table.judge().create(version.toString(), column.rows(mode == RewriteMode.AUTO ? LARGE : 500));
    RewriteRequest request = table.request(table.fragments(), version, mode);
    Path source = Path.of(table.fragments().get(0).files().get(0).location().toString());
    byte[] bytes = Files.readAllBytes(source);
    int frame = new String(bytes, StandardCharsets.ISO_8859_1).indexOf(ZSTD_MAGIC);

    Location copy = DataFiles.rewrite(request, context).get(0).file().location();
    assertThat(Files.readAllBytes(Path.of(copy.toString())))
        .containsSequence(Arrays.copyOfRange(bytes, frame, frame + 32));

    bytes[frame] ^= 1;
    Files.write(source, bytes);
    assertThatThrownBy(() -> DataFiles.rewrite(request, context))
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContainingAll(source.toString(), "does not decompress");
  }

  private static Field text(Map<String, String> metadata) {
    return new Field("text", new FieldType(true, ArrowType.Utf8.INSTANCE, null, metadata), null);
  }
}
