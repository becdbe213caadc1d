package io.laketender.format.parquet.internal.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;

/** parquet-java is the judge, in both directions. */
class HybridRunsTest {
  @Property(seed = "1", tries = 300)
  void encodesWhatParquetJavaDecodes(
      @ForAll @IntRange(min = 1, max = 32) int bitWidth, @ForAll long seed) throws IOException {
    int[] values = runs(bitWidth, seed);
    Buffer encoded = new Buffer();

    HybridRuns.encode(values, values.length, bitWidth, encoded);

    var decoder =
        new RunLengthBitPackingHybridDecoder(bitWidth, new ByteArrayInputStream(encoded.toArray()));
    for (int value : values) {
      assertThat(decoder.readInt()).isEqualTo(value);
    }
  }

  @Property(seed = "2", tries = 300)
  void decodesWhatParquetJavaEncodes(
      @ForAll @IntRange(min = 0, max = 32) int bitWidth, @ForAll long seed) throws IOException {
    int[] values = runs(bitWidth, seed);
    try (var encoder =
        new RunLengthBitPackingHybridEncoder(
            bitWidth, 64, 1024, HeapByteBufferAllocator.getInstance())) {
      for (int value : values) {
        encoder.writeInt(value);
      }

      RunReader reader =
          new RunReader(
              ByteBuffer.wrap(encoder.toBytes().toInputStream().readAllBytes()), bitWidth);
      int split = Math.floorMod(seed, values.length);
      assertThat(
              IntStream.concat(
                      IntStream.of(reader.next(split)),
                      IntStream.of(reader.next(values.length - split)))
                  .toArray())
          .isEqualTo(values);
    }
  }

  private static int[] runs(int bitWidth, long seed) {
    Random random = new Random(seed);
    return IntStream.range(0, 1 + random.nextInt(60))
        .flatMap(
            run -> {
              int value = (int) (random.nextLong() & ((1L << bitWidth) - 1));
              return IntStream.generate(() -> value)
                  .limit(random.nextInt(4) == 0 ? 1 + random.nextInt(40) : 1);
            })
        .toArray();
  }
}
