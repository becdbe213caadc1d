package io.laketender.table.ducklake.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.laketender.format.parquet.internal.duckdb.VariantBytes;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.table.ducklake.internal.jdbc.Dialect;
import io.laketender.table.ducklake.internal.jdbc.Row;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the values of inlined rows from any catalog, as text that DuckDB casts back exactly. */
record InlinedValues(Dialect dialect, List<Column> columns) {
  /** PostgreSQL's own spelling of an interval depends on a setting, and DuckDB reads only some. */
  private static final String POSTGRES_INTERVAL =
      """
      CAST(extract(year FROM %1$s) * 12 + extract(month FROM %1$s) AS BIGINT) || ' months ' ||
      CAST(extract(day FROM %1$s) AS BIGINT) || ' days ' ||
      (CAST(extract(hour FROM %1$s) * 60 + extract(minute FROM %1$s) AS BIGINT) * 60000000
        + CAST(extract(microseconds FROM %1$s) AS BIGINT)) || ' microseconds'\
      """;

  private static final Set<String> BYTES = Set.of("blob", "variant");
  private static final Set<String> TEXT = Set.of("varchar", "json");
  private static final Pattern EXACT_IN_PARQUET =
      Pattern.compile("boolean|(int|float)(32|64)|date|timestamp(tz)?");
  private static final HexFormat ESCAPED_BYTES = HexFormat.of().withPrefix("\\x");

  /** What a query has to select from the table of this alias. */
  String selection(String table) {
    return labelled(column -> selection(table, column));
  }

  /** The same for a Parquet file, which holds some types exactly and far more cheaply than text. */
  String selectionForParquet(String table) {
    return labelled(
        column ->
            EXACT_IN_PARQUET.matcher(column.type()).matches()
                ? stored(table, column)
                : selection(table, column));
  }

  List<@Nullable String> read(Row row) throws SQLException {
    List<@Nullable String> values = new ArrayList<>();
    for (Column column : columns) {
      String label = label(values.size());
      values.add(isBytes(column) ? asText(column, row.bytes(label)) : row.optionalText(label));
    }
    return values;
  }

  private String labelled(Function<Column, String> value) {
    return IntStream.range(0, columns.size())
        .mapToObj(index -> value.apply(columns.get(index)) + " AS " + label(index))
        .collect(joining(", "));
  }

  /** Qualified, since DuckDB and SQLite would otherwise take a label of the query by that name. */
  private static String stored(String table, Column column) {
    return table + "." + Sql.quote(column.name());
  }

  private String selection(String table, Column column) {
    String value = stored(table, column);
    if (isBytes(column)) {
      return value;
    }
    if (dialect == Dialect.POSTGRES && column.type().equals("interval")) {
      return POSTGRES_INTERVAL.formatted(value);
    }
    return "CAST(%s AS VARCHAR)"
        .formatted(column.type().equals("variant") ? VariantBytes.encode(value) : value);
  }

  /** DuckDB casts even a blob to text without loss. Elsewhere, text may be kept as bytes too. */
  private boolean isBytes(Column column) {
    return dialect != Dialect.DUCKDB
        && (BYTES.contains(column.type()) || TEXT.contains(column.type()));
  }

  private static @Nullable String asText(Column column, byte @Nullable [] bytes) {
    if (bytes == null) {
      return null;
    }
    return BYTES.contains(column.type())
        ? ESCAPED_BYTES.formatHex(bytes)
        : new String(bytes, UTF_8);
  }

  private static String label(int index) {
    return "value_" + index;
  }
}
