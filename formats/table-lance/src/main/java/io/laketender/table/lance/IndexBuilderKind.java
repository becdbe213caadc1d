package io.laketender.table.lance;

import java.util.Locale;
import java.util.stream.Stream;

/** The library that builds index segments, on a local copy of the indexed column. */
public enum IndexBuilderKind {
  /** The {@code org.lance:lance-core} on the class path. The default. */
  BUNDLED,
  /** The {@code @lancedb/lancedb} that Node.js finds from the working directory. */
  NODE,
  /** The {@code pylance} that Python imports. */
  PYTHON;

  static IndexBuilderKind parse(String text) {
    return Stream.of(values())
        .filter(kind -> kind.name().equalsIgnoreCase(text.strip()))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("expected bundled, node or python"));
  }

  String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }
}
