package io.laketender.index.lance.internal.fold;

import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Uuid;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Finds the segments that still hold old values of rows that are about to be indexed again.
 *
 * <p>An update leaves such entries behind if the row keeps its address or its stable id. Lance
 * ignores them while no segment covers the row. Once one does, they would be answers again.
 */
final class StaleEntries {
  private final Roaring64NavigableMap rows;
  private final Set<Uuid> olderThanRows;

  StaleEntries(ObjectStore store, TableHead head, LiveRows unindexed) {
    this.rows = unindexed.set();
    this.olderThanRows =
        lastVersionWithout(unindexed, store, head).stream()
            .flatMap(version -> version.indexSegments().stream())
            .map(IndexSegment::getUuid)
            .collect(Collectors.toSet());
  }

  /** The history usually shows that a segment is older than the rows. If not, it is read. */
  boolean areIn(IndexSegment segment, SegmentContents contents) {
    if (rows.isEmpty() || olderThanRows.contains(segment.getUuid())) {
      return false;
    }
    Roaring64NavigableMap both = contents.rows();
    both.and(rows);
    return !both.isEmpty();
  }

  private static Optional<ManifestFile> lastVersionWithout(
      LiveRows rows, ObjectStore store, TableHead head) {
    List<ObjectInfo> versions = List.copyOf(head.listing().versions().values());
    Optional<ManifestFile> found = Optional.empty();
    int low = 0;
    int high = rows.set().isEmpty() ? 0 : versions.size() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      Optional<ManifestFile> version = readIfPossible(store, versions.get(middle));
      if (version.isEmpty() || rows.cameAfter(version.get().manifest())) {
        found = version;
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return found;
  }

  private static Optional<ManifestFile> readIfPossible(ObjectStore store, ObjectInfo file) {
    try {
      return Listings.unlessMissing(() -> ManifestFile.read(store, file));
    } catch (UnsupportedTableException | DamagedFileException e) {
      // It could only have saved a read.
      return Optional.empty();
    }
  }
}
