package io.laketender.index.lance.internal.fold;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Which segments of an index give way to the one that is built. That one is built from the data:
 * the unindexed fragments, and those of the segments that it replaces.
 *
 * @param replaced positions in the list of segments that was planned from, in rising order
 */
record FoldPlan(List<Integer> replaced) {
  /**
   * A segment is merged in once it is at most this many times the size of what is built anyway. So
   * sizes grow geometrically, there are few segments, and a row is rebuilt a few times in all.
   */
  private static final int GROWTH = 4;

  /** With more small segments than this, they are merged even if there is no new row. */
  private static final int PILE = 12;

  /** A segment of this many rows is not merged for being small. */
  private static final long LARGE_ROWS = 1 << 24;

  private static final double DEAD_SHARE = 0.25;

  /**
   * @param liveRows of the fragments that it covers
   * @param entries live or dead; 0 if they cannot be counted
   * @param mustGo whether it would give wrong answers beside a new segment
   */
  record Segment(long liveRows, long entries, boolean mustGo) {
    boolean isMuchDead() {
      return entries - liveRows > DEAD_SHARE * entries;
    }
  }

  /** Empty if there is nothing to build. */
  static Optional<FoldPlan> of(List<Segment> segments, long newRows) {
    List<Integer> replaced = new ArrayList<>();
    List<Integer> small = new ArrayList<>();
    long rows = newRows;
    for (int position = 0; position < segments.size(); position++) {
      Segment segment = segments.get(position);
      if (segment.mustGo() || segment.isMuchDead() || segment.liveRows() == 0) {
        replaced.add(position);
        rows += segment.liveRows();
      } else if (segment.liveRows() < LARGE_ROWS) {
        small.add(position);
      }
    }
    small.sort(Comparator.comparingLong(position -> segments.get(position).liveRows()));
    for (int left = small.size(); left > 0; left--) {
      int smallest = small.get(small.size() - left);
      long size = segments.get(smallest).liveRows();
      if (size > GROWTH * rows && left + Long.signum(rows) <= PILE) {
        break;
      }
      replaced.add(smallest);
      rows += size;
    }
    replaced.sort(Comparator.naturalOrder());
    return rows == 0 ? Optional.empty() : Optional.of(new FoldPlan(List.copyOf(replaced)));
  }
}
