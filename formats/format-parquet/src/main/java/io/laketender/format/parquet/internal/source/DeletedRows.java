package io.laketender.format.parquet.internal.source;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/** The deleted positions of one file, each with the earliest snapshot that deletes it. */
public final class DeletedRows {
  private final NavigableMap<Long, RoaringBitmap> bySnapshot = new TreeMap<>();

  public void add(long position, long snapshot) {
    bySnapshot
        .computeIfAbsent(snapshot, unseen -> new RoaringBitmap())
        .add(Math.toIntExact(position));
  }

  public boolean isEmpty() {
    return bySnapshot.isEmpty();
  }

  public RoaringBitmap positions() {
    return RoaringBitmap.or(bySnapshot.values().iterator());
  }

  public RoaringBitmap positionsUpTo(long snapshot) {
    return RoaringBitmap.or(bySnapshot.headMap(snapshot, true).values().iterator());
  }

  /** How many positions each snapshot was the first to delete. */
  public Map<Long, Long> counts() {
    Map<Long, Long> counts = new HashMap<>();
    RoaringBitmap earlier = new RoaringBitmap();
    bySnapshot.forEach(
        (snapshot, positions) -> {
          counts.put(snapshot, (long) RoaringBitmap.andNotCardinality(positions, earlier));
          earlier.or(positions);
        });
    return counts;
  }

  /** The positions that this snapshot or a later one was the first to delete. */
  public RoaringBitmap positionsSince(long snapshot) {
    return RoaringBitmap.andNot(
        positions(), RoaringBitmap.or(bySnapshot.headMap(snapshot).values().iterator()));
  }

  /** The snapshot of each of these deleted positions, which are in order. */
  public long[] snapshotsOf(int[] positions) {
    long[] snapshots = new long[positions.length];
    bySnapshot
        .descendingMap()
        .forEach(
            (snapshot, deleted) ->
                deleted.stream()
                    .map(position -> Arrays.binarySearch(positions, position))
                    .filter(index -> index >= 0)
                    .forEach(index -> snapshots[index] = snapshot));
    return snapshots;
  }
}
