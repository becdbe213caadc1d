package io.laketender.index.lance.internal.build;

import io.laketender.core.DamagedFileException;
import io.laketender.index.lance.internal.segment.SegmentFormats;
import io.laketender.table.lance.index.TableVersion;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Uuid;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.stream.LongStream;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Gathers the live rows of fragments, as an index names them: by address, or by stable id. */
public final class LiveRows {
  private final TableVersion version;
  private final boolean byStableId;
  private final Roaring64NavigableMap rows = new Roaring64NavigableMap();

  public LiveRows(TableVersion version, IndexSegment index) {
    this.version = version;
    this.byStableId = version.hasStableRowIds() && !SegmentFormats.alwaysHoldsAddresses(index);
  }

  public boolean isByStableId() {
    return byStableId;
  }

  public void add(DataFragment fragment, RoaringBitmap deleted) {
    LongStream all =
        byStableId
            ? version.stableRowIds(fragment)
            : LongStream.iterate(fragment.getId() << Integer.SIZE, address -> address + 1);
    PrimitiveIterator.OfLong names = all.iterator();
    for (long offset = 0; offset < fragment.getPhysicalRows(); offset++) {
      if (!names.hasNext()) {
        throw new DamagedFileException(
            version.manifestFile(), "fragment " + fragment.getId() + " lacks row ids");
      }
      long name = names.nextLong();
      if (!deleted.contains((int) offset)) {
        rows.addLong(name);
      }
    }
  }

  public Roaring64NavigableMap set() {
    return rows;
  }

  /**
   * The segments that were certainly built before any of these rows existed. There must be some.
   */
  public Set<Uuid> olderSegments() {
    return byStableId
        ? version.segmentsOlderThanRow(rows.first())
        : version.segmentsOlderThanFragment(rows.first() >>> Integer.SIZE);
  }
}
