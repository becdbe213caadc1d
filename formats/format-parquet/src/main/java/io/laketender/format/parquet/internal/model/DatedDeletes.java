package io.laketender.format.parquet.internal.model;

import java.util.List;

/** All that deletes from one data file, with the snapshots from which it does. */
public record DatedDeletes(List<Dated> files, List<Deletion> inlined) {
  /**
   * A delete file.
   *
   * @param snapshot that of the positions for which it names none
   */
  public record Dated(DeleteFile file, long snapshot) {}

  public DatedDeletes {
    files = List.copyOf(files);
    inlined = List.copyOf(inlined);
  }
}
