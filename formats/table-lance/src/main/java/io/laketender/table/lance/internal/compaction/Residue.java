package io.laketender.table.lance.internal.compaction;

import io.laketender.table.lance.proto.DataFragment;

/**
 * What may be left of deleted rows. A page of text that is filtered keeps its table of symbols,
 * which were chosen with those rows in view, so the name of such a file says so.
 */
final class Residue {
  static final String MARK = "-k";

  private Residue() {}

  static boolean mayBeIn(DataFragment fragment) {
    return fragment.hasDeletionFile()
        || fragment.getFilesList().stream()
            .anyMatch(
                file -> file.getPath().contains(MARK + ".") || file.getPath().contains(MARK + "-"));
  }
}
