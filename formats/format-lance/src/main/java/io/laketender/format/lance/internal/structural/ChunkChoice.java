package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.codec.BitPacker;
import io.laketender.format.lance.internal.codec.EncodingHints;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.schema.ValueShape;

/**
 * The smallest encoder for some values that their field's hints allow.
 *
 * @param bytes about what it will write, before general compression
 */
record ChunkChoice(ChunkEncoder encoder, long bytes) {
  /** Unpacking takes time at every read, so it has to save more than a few bits. */
  private static final double WORTH_PACKING = 0.95;

  static ChunkChoice of(Values values, EncodingHints hints) {
    ChunkChoice choice = uncompressed(values, hints);
    return hints
        .compression()
        .map(
            compression ->
                new ChunkChoice(
                    new ChunkEncoder.Compressed(
                        choice.encoder, compression, hints.compressionLevel()),
                    choice.bytes))
        .orElse(choice);
  }

  private static ChunkChoice uncompressed(Values values, EncodingHints hints) {
    ValueShape shape = values.shape();
    if (shape.isVariable()) {
      return new ChunkChoice(
          new ChunkEncoder.Variable(values, hints.chunkBytes()), values.footprint());
    }
    ChunkChoice plain =
        new ChunkChoice(new ChunkEncoder.Fixed(new FixedLayout(values)), values.data().size());
    if (!shape.isScalar() || !Bytes.isIntegerWidth(shape.width()) || hints.plain()) {
      return plain;
    }
    if (shape.width() >= 4 && hints.splitsBytes(shape)) {
      return new ChunkChoice(new ChunkEncoder.BytePlanes(values), plain.bytes);
    }
    int[] blockBits = BitPacker.bitsByBlock(values);
    long packed = packedBytes(blockBits, shape.width());
    ChunkChoice best =
        packed < WORTH_PACKING * plain.bytes
            ? new ChunkChoice(new ChunkEncoder.BitPacked(values, blockBits), packed)
            : plain;
    if (!RunLengths.seemLikely(values)) {
      return best;
    }
    long limit =
        Math.min(best.bytes, (long) (hints.maxRunShare() * values.count() * (shape.width() + 1)));
    long runs = RunLengths.bytesFor(values, 0, values.count(), limit);
    return runs < limit ? new ChunkChoice(new ChunkEncoder.Runs(values), runs) : best;
  }

  private static long packedBytes(int[] blockBits, int width) {
    long bytes = 0;
    for (int bits : blockBits) {
      bytes += width + BitPacker.packedBytes(bits);
    }
    return bytes;
  }
}
