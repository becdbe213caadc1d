package io.laketender.table.ducklake.internal.catalog;

import java.util.Arrays;
import java.util.Optional;

/** The versions of DuckLake's catalog that are supported, and what sets them apart. */
public enum CatalogVersion {
  V0_4("0.4"),
  V1_0("1.0"),
  V1_1("1.1");

  private final String text;

  CatalogVersion(String text) {
    this.text = text;
  }

  static Optional<CatalogVersion> of(String text) {
    return Arrays.stream(values()).filter(version -> version.text.equals(text)).findFirst();
  }

  /**
   * The DuckDB releases that use version 0.4 misread inlined rows unless these have the lake's
   * newest schema version, so it must not be raised.
   */
  public boolean allowsNewSchemaVersion() {
    return this != V0_4;
  }

  public boolean isAtLeast(CatalogVersion other) {
    return compareTo(other) >= 0;
  }
}
