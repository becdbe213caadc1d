package io.laketender.format.parquet.internal.model;

import java.nio.file.Path;
import java.util.function.Consumer;

/** Rows that are read from the catalog one by one, since they may not fit in memory. */
public interface InlinedRows {
  /** Hands over every version of every row, in any order. */
  void forEach(Consumer<InlinedRow> consumer);

  /**
   * Has the catalog write the same rows to a new local file, which is several times as fast. That
   * is a plain Parquet file of the row id, the two snapshots and the values, as text or typed.
   *
   * @return false, having written nothing, if the catalog cannot
   */
  default boolean exportTo(Path file) {
    return false;
  }
}
