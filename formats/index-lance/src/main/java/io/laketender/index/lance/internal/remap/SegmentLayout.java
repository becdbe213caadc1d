package io.laketender.index.lance.internal.remap;

import io.laketender.table.lance.index.IndexKind;
import org.roaringbitmap.RoaringBitmap;

/**
 * Where one kind of index keeps its row addresses. Making one reads the footers, and throws an
 * {@link UnsupportedTableException} if anything in them is not understood.
 */
interface SegmentLayout {
  /** Writes the files that change. */
  void remap(AddressMap map, SegmentWriter out);

  /** Whether it may name a row of these fragments. It says no only if it has looked. */
  default boolean mayNameAnyOf(RoaringBitmap fragments) {
    return true;
  }

  /** Whether entries refer to each other by position, so that leaving one out shifts the others. */
  default boolean keepsPlaces() {
    return false;
  }

  static SegmentLayout of(IndexKind kind, SegmentFolder folder, RoaringBitmap coverage) {
    return switch (kind) {
      case BTREE -> new BtreeLayout(folder);
      case BITMAP, LABEL_LIST -> AddressSetLayout.ofBitmaps(folder);
      case NGRAM -> AddressSetLayout.ofNgrams(folder);
      case FULL_TEXT -> new FullTextLayout(folder, coverage);
      case VECTOR -> new VectorLayout(folder);
      case ZONE_MAP, BLOOM_FILTER, FM, RTREE, JSON, UNKNOWN ->
          throw new IllegalArgumentException(kind + " is never remapped");
    };
  }
}
