package io.laketender.index.lance.internal.fold;

import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.internal.layout.FeatureFlag;
import io.laketender.table.lance.internal.layout.NumberSegments;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.RowIds;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Gathers the live rows of fragments, as an index names them: by address, or by stable id. */
final class LiveRows {
  private final Location table;
  private final boolean byStableId;
  private final Roaring64NavigableMap rows = new Roaring64NavigableMap();

  LiveRows(TableHead head, IndexKind kind) {
    boolean zoned = kind == IndexKind.ZONE_MAP || kind == IndexKind.BLOOM_FILTER;
    this.table = head.listing().table().location();
    this.byStableId = FeatureFlag.STABLE_ROW_IDS.isSetIn(head.manifest()) && !zoned;
  }

  boolean isByStableId() {
    return byStableId;
  }

  static long firstAddress(long fragmentId) {
    return fragmentId << Integer.SIZE;
  }

  void add(DataFragment fragment, RoaringBitmap deleted) {
    long first = firstAddress(fragment.getId());
    PrimitiveIterator.OfLong names =
        (byStableId ? stableIds(fragment) : LongStream.iterate(first, address -> address + 1))
            .iterator();
    for (long offset = 0; offset < fragment.getPhysicalRows(); offset++) {
      if (!names.hasNext()) {
        throw new DamagedFileException(table, "fragment " + fragment.getId() + " lacks row ids");
      }
      long name = names.nextLong();
      if (!deleted.contains((int) offset)) {
        rows.addLong(name);
      }
    }
  }

  Roaring64NavigableMap set() {
    return rows;
  }

  /** Whether that version had given out none of these ids or addresses. There must be some. */
  boolean cameAfter(Manifest version) {
    return byStableId
        ? FeatureFlag.STABLE_ROW_IDS.isSetIn(version) && version.getNextRowId() <= rows.first()
        : version.hasMaxFragmentId()
            && Integer.toUnsignedLong(version.getMaxFragmentId()) < rows.first() >>> Integer.SIZE;
  }

  private LongStream stableIds(DataFragment fragment) {
    try {
      return RowIds.parseFrom(fragment.getRowIds()).getSegmentsList().stream()
          .flatMapToLong(NumberSegments::decode);
    } catch (InvalidProtocolBufferException e) {
      throw new DamagedFileException(
          table, "the row ids of fragment " + fragment.getId() + " cannot be read", e);
    }
  }
}
