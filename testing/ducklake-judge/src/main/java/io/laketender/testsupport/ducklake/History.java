package io.laketender.testsupport.ducklake;

import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/**
 * All that a reader can see of a lake.
 *
 * @param rows each table's row ids, snapshot ids and values at each retained snapshot
 * @param changes each table's change feed for that one snapshot
 */
public record History(Map<View, RowSet> rows, Map<View, RowSet> changes) {
  /** One table at one snapshot. */
  public record View(long snapshotId, long tableId) implements Comparable<View> {
    @Override
    public int compareTo(View other) {
      return Comparator.comparingLong(View::snapshotId)
          .thenComparingLong(View::tableId)
          .compare(this, other);
    }
  }

  public History {
    rows = Collections.unmodifiableMap(new TreeMap<>(rows));
    changes = Collections.unmodifiableMap(new TreeMap<>(changes));
  }

  /** This history without the views that {@code other} lacks, such as expired or newer ones. */
  public History limitedTo(History other) {
    Map<View, RowSet> sharedRows = new TreeMap<>(rows);
    Map<View, RowSet> sharedChanges = new TreeMap<>(changes);
    sharedRows.keySet().retainAll(other.rows.keySet());
    sharedChanges.keySet().retainAll(other.changes.keySet());
    return new History(sharedRows, sharedChanges);
  }
}
