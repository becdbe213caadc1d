package io.laketender.format.parquet.internal.model;

import java.util.List;

/** Data files to be written anew. Every row keeps its id. */
public record Rewrite(Kind kind, Layout layout, List<DataFile> inputs) {
  /** What the new files are for. */
  public enum Kind {
    /**
     * One file that stands in for the inputs in every snapshot, so rows keep their snapshot ids.
     */
    MERGE,
    /** The rows that are not deleted, in as many files as the target size asks for, or in none. */
    DROP_DELETED
  }

  public Rewrite {
    inputs = List.copyOf(inputs);
    for (DataFile input : inputs) {
      if (kind == Kind.MERGE && (input.deleteFile() != null || !input.inlinedDeletes().isEmpty())) {
        throw new IllegalArgumentException(
            input.location() + " has deleted rows, which a merge would drop from history");
      }
    }
  }
}
