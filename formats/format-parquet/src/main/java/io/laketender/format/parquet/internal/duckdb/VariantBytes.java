package io.laketender.format.parquet.internal.duckdb;

/**
 * SQL that turns a variant into a blob, and back. A variant's text does not give its types, but a
 * blob of its Parquet metadata and value does, and survives as text.
 */
public final class VariantBytes {
  /** What DuckDB's message has if it met a variant that Parquet cannot hold. */
  public static final String UNFIT = "a variant does not fit Parquet";

  private static final int SHORTEST_BYTES = 4;

  private VariantBytes() {}

  /** A variant that would change becomes an empty blob. */
  public static String encode(String variant) {
    String parts =
        "variant_to_parquet_variant(%s)::STRUCT(metadata BLOB, value BLOB)".formatted(variant);
    String blob = "(%1$s).metadata || (%1$s).value".formatted(parts);
    return "CASE WHEN %1$s IS NULL THEN NULL WHEN try(variant_bytes_to_variant(%2$s) = %1$s) THEN %2$s ELSE ''::BLOB END"
        .formatted(variant, blob);
  }

  public static String decode(String blob) {
    return "variant_bytes_to_variant(CASE WHEN octet_length(%1$s) < %2$d THEN error(%3$s) ELSE %1$s END)"
        .formatted(blob, SHORTEST_BYTES, Sql.literal(UNFIT));
  }
}
