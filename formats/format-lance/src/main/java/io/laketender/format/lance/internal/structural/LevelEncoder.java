package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.bytes.Bitmaps;
import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.codec.BitPacker;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.proto.Codec;
import java.util.Optional;

/**
 * Packs one kind of a page's levels, by bits or, from file version 2.2 on and where that is
 * smaller, by runs.
 */
final class LevelEncoder {
  private final Values levels;
  private final int bits;
  private final boolean byRuns;

  LevelEncoder(Values levels, FileVersion version) {
    this.levels = levels;
    bits = Math.max(1, BitPacker.bitsNeeded(levels, 0, levels.count()));
    long packedBytes =
        Math.max(BitPacker.packedBytes(bits), Bitmaps.bytesFor((long) levels.count() * bits));
    byRuns =
        version != FileVersion.V2_1
            && RunLengths.bytesFor(levels, 0, levels.count(), packedBytes) < packedBytes;
  }

  /** Empty if the page has no levels of this kind. */
  Optional<Codec> codec() {
    if (levels.count() == 0) {
      return Optional.empty();
    }
    return Optional.of(
        byRuns
            ? Codecs.runs(2)
            : Codec.newBuilder()
                .setUniformBits(
                    Codec.UniformBits.newBuilder().setBits(16).setPacked(Codecs.flat(bits)))
                .build());
  }

  boolean isPresent() {
    return levels.count() > 0;
  }

  Slice encode(int from, int to) {
    Sink out = new Sink();
    if (byRuns && from < to) {
      Sink lengths = new Sink();
      out.extend(8);
      RunLengths.encode(levels, from, to, out, lengths);
      Bytes.putLong(out.array(), 0, out.size() - 8L);
      out.write(lengths.slice());
      return out.slice();
    }
    for (int start = from; start < to; start += BitPacker.BLOCK) {
      int end = Math.min(to, start + BitPacker.BLOCK);
      // Readers take a last block for unpacked whenever its size allows that.
      if (2 * (end - start) <= BitPacker.packedBytes(bits)) {
        out.write(levels.slice(start, end));
      } else {
        BitPacker.pack(levels, start, end, bits, out);
      }
    }
    return out.slice();
  }
}
