package io.laketender.format.parquet.internal.duckdb;

import io.laketender.format.parquet.internal.model.Column;

/** Turns the text of an inlined value back into a value of its column's type. */
public final class InlinedText {
  private InlinedText() {}

  /** Takes and returns an expression of DuckDB's. */
  public static String cast(String text, Column column) {
    return switch (column.type()) {
      case "geometry" ->
          "CASE WHEN starts_with(%1$s, '\\x') THEN ST_GeomFromWKB(%1$s::BLOB) ELSE %1$s::GEOMETRY END"
              .formatted(text);
      case "variant" -> VariantBytes.decode(text + "::BLOB");
      default -> Sql.cast(text, column);
    };
  }
}
