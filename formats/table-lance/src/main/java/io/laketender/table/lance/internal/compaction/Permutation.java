package io.laketender.table.lance.internal.compaction;

import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import java.util.zip.CRC32C;

/** The place among the sources' live rows of each row that a sort writes, as it is written. */
final class Permutation implements IntConsumer {
  private final CRC32C checksum = new CRC32C();
  private final ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES);
  private final int[] places;
  private int written;

  /** Remembers the new places of so many rows, which is all or none. */
  Permutation(long remembered) {
    places = new int[Math.toIntExact(remembered)];
  }

  @Override
  public void accept(int ordinal) {
    checksum.update(bytes.clear().putInt(0, ordinal));
    if (places.length > 0) {
      places[ordinal] = written++;
    }
  }

  int checksum() {
    return (int) checksum.getValue();
  }

  /** Where a row came to lie among all that were written. */
  int placeOf(int ordinal) {
    return places[ordinal];
  }
}
