package io.laketender.format.parquet.internal.page;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Values in the plain encoding, each reachable by its index. A byte array includes its length. */
final class Values {
  private final byte[] bytes;
  private final int start;
  private final int width;
  private final int count;
  private final int @Nullable [] offsets;

  /** The next values of {@code plain}, whose position moves past them. */
  static Values take(ByteBuffer plain, int width, int count) {
    Values values = new Values(plain, width, count);
    plain.position(plain.position() + values.offset(count) - values.offset(0));
    return values;
  }

  Values(ByteBuffer plain, int width, int count) {
    this.bytes = plain.array();
    this.start = plain.arrayOffset() + plain.position();
    this.width = width;
    this.count = count;
    int limit = start + plain.remaining();
    offsets = width == Leaf.VARIABLE_WIDTH ? findOffsets(bytes, start, limit, count) : null;
    Objects.checkFromIndexSize(0L, (long) width * count, plain.remaining());
  }

  Values(Buffer plain, int width, int count) {
    this(ByteBuffer.wrap(plain.array(), 0, plain.size()), width, count);
  }

  private Values(Values source, int count) {
    bytes = source.bytes;
    start = source.start;
    width = source.width;
    offsets = source.offsets;
    this.count = count;
  }

  /** Moves some values together, over the others. These values are of no use afterwards. */
  Values keeping(BitSet kept) {
    int keptCount = 0;
    int end = start;
    int to = 0;
    for (int from = kept.nextSetBit(0); from >= 0; from = kept.nextSetBit(to)) {
      to = kept.nextClearBit(from);
      int first = offset(from);
      int length = offset(to) - first;
      System.arraycopy(bytes, first, bytes, end, length);
      for (int index = from; offsets != null && index < to; index++) {
        offsets[keptCount + index - from] = offsets[index] - (first - end);
      }
      keptCount += to - from;
      end += length;
    }
    if (offsets != null) {
      offsets[keptCount] = end;
    }
    return new Values(this, keptCount);
  }

  byte[] bytes() {
    return bytes;
  }

  int count() {
    return count;
  }

  /** Where a value starts; for {@link #count()}, where the last one ends. */
  int offset(int index) {
    return offsets == null ? start + index * width : offsets[index];
  }

  private static int[] findOffsets(byte[] bytes, int start, int limit, int count) {
    Objects.checkFromIndexSize(start, (long) Integer.BYTES * count, limit);
    int[] offsets = new int[count + 1];
    int offset = start;
    for (int index = 0; index < count; index++) {
      offsets[index] = offset;
      int length = (int) Buffer.INTS.get(bytes, offset);
      offset = Objects.checkFromIndexSize(offset + Integer.BYTES, length, limit) + length;
    }
    offsets[count] = offset;
    return offsets;
  }
}
