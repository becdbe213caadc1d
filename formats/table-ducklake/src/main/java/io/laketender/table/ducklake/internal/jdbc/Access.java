package io.laketender.table.ducklake.internal.jdbc;

/** What a transaction does to a catalog. */
public enum Access {
  /** Sees one state, and changes nothing. */
  READ,
  /** Changes it, with other clients' commits kept out meanwhile. */
  WRITE,
  /** Changes what no client's commit depends on, so keeps none out and hardly waits for a lock. */
  ASIDE
}
