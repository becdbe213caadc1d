package io.laketender.format.lance.internal.sort;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Rows in order, some at a time. */
interface BatchSource {
  /** At least one row, or null at the end. */
  @Nullable Batch next() throws IOException;
}
