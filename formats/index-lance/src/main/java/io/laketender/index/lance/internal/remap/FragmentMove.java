package io.laketender.index.lance.internal.remap;

import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.table.lance.proto.FragmentReuse;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Where the rows of one rewritten fragment went. */
final class FragmentMove {
  private final int rows;
  private final int keptEnd;
  private final int[] deleted;
  private final long keptBefore;
  private final Targets targets;
  private final int @Nullable [] ranks;

  /** The fragments that a group's rows fill, in order. */
  static final class Targets {
    private final long[] ids;
    private final long[] starts;
    private final IntUnaryOperator places;

    Targets(List<FragmentReuse.Fragment> fragments, IntUnaryOperator places) {
      this.places = places;
      ids = fragments.stream().mapToLong(FragmentReuse.Fragment::getId).toArray();
      starts = new long[ids.length + 1];
      for (int i = 0; i < ids.length; i++) {
        starts[i + 1] = starts[i] + fragments.get(i).getPhysicalRows();
      }
    }

    long rows() {
      return starts[ids.length];
    }

    private long address(long ordinal) {
      // Only rows that keep their order come in such numbers.
      long row = ordinal > Integer.MAX_VALUE ? ordinal : places.applyAsInt((int) ordinal);
      int target = 0;
      if (row >= starts[1]) {
        int found = Arrays.binarySearch(starts, row);
        target = found >= 0 ? found : -found - 2;
      }
      return AddressMap.address(ids[target], row - starts[target]);
    }
  }

  /**
   * Describes a move.
   *
   * @param keptBefore the rows of the group that come before this fragment's
   * @param tabulate whether to trade four bytes a row for a search among the deleted rows
   */
  FragmentMove(
      int rows, RoaringBitmap deleted, long keptBefore, Targets targets, boolean tabulate) {
    this.rows = rows;
    // Nothing is held for rows past the last that was kept, so a damaged count costs no memory.
    keptEnd = rows == 0 ? 0 : (int) deleted.previousAbsentValue(rows - 1) + 1;
    RoaringBitmap between = deleted.selectRange(0, keptEnd);
    this.deleted = tabulate ? new int[0] : between.toArray();
    this.keptBefore = keptBefore;
    this.targets = targets;
    this.ranks = tabulate ? ranks(keptEnd, between) : null;
  }

  /** The new address of a row, or {@link AddressMap#GONE}. */
  long apply(int offset) {
    MalformedException.require(
        offset >= 0 && offset < rows, "it names a row past its fragment's end");
    if (offset >= keptEnd) {
      return AddressMap.GONE;
    }
    int rank = ranks != null ? ranks[offset] : searchRank(offset);
    return rank < 0 ? AddressMap.GONE : targets.address(keptBefore + rank);
  }

  private int searchRank(int offset) {
    int found = Arrays.binarySearch(deleted, offset);
    return found >= 0 ? -1 : offset + found + 1;
  }

  private static int[] ranks(int rows, RoaringBitmap deleted) {
    int[] ranks = new int[rows];
    deleted.forEach((int offset) -> ranks[offset] = -1);
    int kept = 0;
    for (int offset = 0; offset < rows; offset++) {
      if (ranks[offset] == 0) {
        ranks[offset] = kept++;
      }
    }
    return ranks;
  }
}
