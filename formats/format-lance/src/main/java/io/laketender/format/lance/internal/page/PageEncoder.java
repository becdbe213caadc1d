package io.laketender.format.lance.internal.page;

import io.laketender.format.lance.internal.column.Rows;
import java.util.List;

/** Turns rows into pages of one file version. */
@FunctionalInterface
public interface PageEncoder {
  /**
   * One page, or several if the format cannot hold these rows in one. There is at least one row.
   */
  List<EncodedPage> encode(Rows rows);

  /** Says that the pages so far are written, so that their buffers may serve again. */
  default void recycle() {}
}
