package io.laketender.table.lance;

import java.util.Locale;

/** Whether a compaction moves encoded pages as they are, or decodes and encodes their values. */
public enum CompactionMode {
  /**
   * Chooses page by page, so that the result reads as well as one that is encoded anew. The
   * default.
   */
  AUTO,
  /** Encodes every value anew. */
  REENCODE,
  /**
   * Copies a task's pages if all of them can be copied, and otherwise encodes them anew. Small
   * pages stay small, and read slowly.
   */
  TRY_BINARY_COPY,
  /** Copies every page, or fails before writing. */
  FORCE_BINARY_COPY;

  /** Reads the spellings of both Lance's code and its documentation. */
  static CompactionMode parse(String text) {
    String letters = text.strip().replaceAll("[-_]", "");
    for (CompactionMode mode : values()) {
      if (mode.name().replace("_", "").equalsIgnoreCase(letters)) {
        return mode;
      }
    }
    throw new IllegalArgumentException(
        "expected auto, re-encode, try-binary-copy or force-binary-copy");
  }

  /** The spelling that Lance parses. */
  String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }
}
