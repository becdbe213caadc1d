package io.laketender.format.lance;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.file.FileAssembler;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.page.EncodedPage;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.proto.ArrayEncoding;
import io.laketender.storage.local.LocalStore;
import io.laketender.testsupport.lance.Batches;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Encodings of file version 2.0 that Lance still reads but no longer writes. Both readers get the
 * same assembled page.
 */
class RareEncodingsTest {
  private static final int ROWS = 1500;

  private final ObjectStore store = new LocalStore(false);
  @TempDir Path folder;

  static Stream<Arguments> pages() {
    ArrayEncoding.BitPacked packed =
        ArrayEncoding.BitPacked.newBuilder()
            .setBits(32)
            .setPackedBits(11)
            .setBuffer(ArrayEncoding.BufferRef.getDefaultInstance())
            .build();
    ArrayEncoding.Builder bytes = ArrayEncoding.newBuilder();
    bytes.getFlatBuilder().setBits(8).getBufferBuilder();
    ArrowType integer = new ArrowType.Int(32, true);
    return Stream.of(
        Arguments.of(integer, ArrayEncoding.newBuilder().setBitStream(packed).build()),
        Arguments.of(
            integer,
            ArrayEncoding.newBuilder().setBitStream(packed.toBuilder().setSigned(true)).build()),
        Arguments.of(integer, ArrayEncoding.newBuilder().setBitBlocks(packed).build()),
        Arguments.of(
            ArrowType.Binary.INSTANCE,
            ArrayEncoding.newBuilder()
                .setFixedBinary(ArrayEncoding.FixedBinary.newBuilder().setWidth(3).setBytes(bytes))
                .build()));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("pages")
  void readsWhatLanceReads(ArrowType type, ArrayEncoding encoding) {
    JudgedTable table = new JudgedTable(folder);
    table
        .judge()
        .create(
            "2.0",
            Batches.of(
                new Schema(List.of(Field.nullable("value", type))),
                new long[] {0},
                id -> new Object[] {null}));
    byte[] noise = new byte[8192];
    new Random(1).nextBytes(noise);
    Location location = table.dataFolder().resolve("rare.lance");
    List<WrittenFile> written;
    try (FileAssembler file =
        new FileAssembler(store.create(location), FileVersion.V2_0, 1, Long.MAX_VALUE, false)) {
      file.add(0, new EncodedPage(ROWS, EncodingMessages.of(encoding), List.of(Slice.of(noise))));
      written =
          List.of(
              new WrittenFile(
                  new DataFile(
                      location,
                      file.finish(table.schema(), ROWS, List.of()),
                      FileVersion.V2_0,
                      List.of(0),
                      List.of(0)),
                  ROWS,
                  List.of()));
    }

    JudgedTable.assertSameRows(
        "rare",
        JudgedTable.weRead(table.schema(), JudgedTable.asFragments(written)),
        table.lanceReads(written));
  }
}
