package io.laketender.table.lance;

import java.util.Locale;

/** How a remap finds a row's new address. The index files come out the same either way. */
public enum IndexRemapMode {
  /**
   * Looks it up in a table, which takes memory for every row of a fragment with deletions. The
   * default.
   */
  DIRECT,
  /** Works it out from the deleted rows, and takes memory for those alone. */
  COMPACT;

  static IndexRemapMode parse(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "direct" -> DIRECT;
      case "compact", "merged" -> COMPACT;
      default -> throw new IllegalArgumentException("expected direct or compact");
    };
  }

  String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }
}
