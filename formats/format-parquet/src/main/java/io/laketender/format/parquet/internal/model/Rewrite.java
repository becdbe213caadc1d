package io.laketender.format.parquet.internal.model;

import java.util.List;

/** Data files to be written anew. Every row keeps its id. */
public record Rewrite(Kind kind, Layout layout, List<DataFile> inputs) {
  /** What the new files are for. */
  public enum Kind {
    /**
     * One file of the live rows, which keep their snapshot ids. With the files of a {@link
     * MergeHistory} it stands in for the inputs in every snapshot.
     */
    MERGE,
    /** The rows that are not deleted, in as many files as the target size asks for, or in none. */
    DROP_DELETED
  }

  public Rewrite {
    inputs = List.copyOf(inputs);
  }
}
