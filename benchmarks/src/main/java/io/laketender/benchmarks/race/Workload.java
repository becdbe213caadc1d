package io.laketender.benchmarks.race;

import java.util.Locale;

/** A neglected table and the job that it needs. */
public enum Workload {
  TRICKLE(2_000, 500),
  BATCHES(100, 100_000),
  DELETES(100, 100_000),
  VECTORS(100, 2_000),
  VECTOR_DELETES(100, 2_000),
  HISTORY(2_000, 500),
  INDEXED_BATCHES(100, 100_000),
  INDEXED_VECTORS(100, 2_000),
  INDEXED_SMALL(10, 200),
  PARTITIONS(10, 100_000),
  SORTED(100, 20_000),
  INLINED(200, 1_000);

  /** The rows that the two workloads with deletes have lost. */
  public static final String DELETED_ROWS = "id % 7 = 0";

  private final int files;
  private final int rowsPerFile;

  Workload(int files, int rowsPerFile) {
    this.files = files;
    this.rowsPerFile = rowsPerFile;
  }

  /** The appends. Scale changes their number and never their size, which decides the path. */
  public int files(double scale) {
    return (int) Math.max(2, Math.round(files * scale));
  }

  public int rowsPerFile() {
    return rowsPerFile;
  }

  public boolean hasDeletes() {
    return this == DELETES || this == VECTOR_DELETES;
  }

  public boolean hasEmbeddings() {
    return this == VECTORS
        || this == VECTOR_DELETES
        || this == INDEXED_VECTORS
        || this == INDEXED_SMALL;
  }

  public boolean hasIndex() {
    return this == INDEXED_BATCHES || this == INDEXED_VECTORS || this == INDEXED_SMALL;
  }

  /** Whether it is about something that a lake has and a Lance table does not. */
  public boolean needsLake() {
    return this == PARTITIONS || this == SORTED || this == INLINED;
  }

  public boolean needsLance() {
    return hasEmbeddings() || hasIndex() || prunes();
  }

  /** Whether the job is to prune all but the latest version, where the others compact. */
  public boolean prunes() {
    return this == HISTORY;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
