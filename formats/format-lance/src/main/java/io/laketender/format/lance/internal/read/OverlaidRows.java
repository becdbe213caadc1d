package io.laketender.format.lance.internal.read;

import io.laketender.format.lance.internal.column.RowCursor;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.schema.Leaf;
import org.roaringbitmap.RoaringBitmap;

/**
 * Rows of which an overlay replaces some. The overlay's n-th row belongs at its n-th offset.
 *
 * @see <a href="https://lance.org/format/table/#data-overlay-files">Overlay files</a>
 */
final class OverlaidRows implements RowSource {
  private final RowCursor base;
  private final RowCursor newer;
  private final RoaringBitmap offsets;
  private final long rows;
  private long position;

  record Patch(RoaringBitmap offsets, StoredLeaf values) {}

  OverlaidRows(Leaf leaf, RowSource base, Patch patch, long rows) {
    this.base = new RowCursor(leaf, base);
    this.rows = rows;
    newer = new RowCursor(leaf, patch.values().read());
    offsets = patch.offsets();
  }

  @Override
  public boolean next(Rows out) {
    while (position < rows && !out.isFullBatch()) {
      long next = offsets.nextValue((int) position);
      if (next == position) {
        base.advance(1, null);
        newer.advance(1, out);
        position++;
      } else {
        long count = Math.min(base.available(), (next < 0 ? rows : next) - position);
        base.advance(count, out);
        position += count;
      }
    }
    return out.entries() > 0;
  }
}
