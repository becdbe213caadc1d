package io.laketender.index.lance.internal.remap;

import io.laketender.table.lance.IndexRemapMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/** Where the rows of any number of compactions went. */
final class RowMoves {
  private final Map<Long, FragmentMove> byFragment = new HashMap<>();

  /**
   * Prepares the lookups.
   *
   * @param memory the bytes that the tables of the direct mode may take; the rest are worked out
   */
  RowMoves(List<MovedGroup> groups, IndexRemapMode mode, long memory) {
    long room = mode == IndexRemapMode.DIRECT ? memory : 0;
    for (MovedGroup group : groups) {
      FragmentMove.Targets targets = new FragmentMove.Targets(group.to(), group.places());
      long kept = 0;
      for (int i = 0; i < group.from().size(); i++) {
        int rows = (int) group.from().get(i).getPhysicalRows();
        RoaringBitmap deleted = group.deleted().get(i);
        long tableBytes = (long) rows * Integer.BYTES;
        boolean tabulate = !deleted.isEmpty() && tableBytes <= room;
        room -= tabulate ? tableBytes : 0;
        byFragment.put(
            group.from().get(i).getId(), new FragmentMove(rows, deleted, kept, targets, tabulate));
        kept += rows - deleted.getCardinality();
      }
    }
  }

  /** The map for a segment that is to cover these fragments, and to lose the rows of all others. */
  AddressMap into(RoaringBitmap coverage, long graveyard) {
    return new AddressMap(byFragment, coverage, graveyard);
  }
}
