package io.laketender.format.parquet.internal.model;

import java.util.function.Consumer;

/** Rows that are read from the catalog one by one, since they may not fit in memory. */
public interface InlinedRows {
  /** Hands over every version of every row, in any order. */
  void forEach(Consumer<InlinedRow> consumer);
}
