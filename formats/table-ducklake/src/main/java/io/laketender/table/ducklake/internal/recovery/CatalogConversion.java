package io.laketender.table.ducklake.internal.recovery;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.format.parquet.internal.duckdb.InlinedText;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.InlinedRow;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.jdbc.Dialect;
import io.laketender.table.ducklake.internal.jdbc.Row;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import io.laketender.table.ducklake.internal.snapshot.TableDefinition;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * Loads a catalog on PostgreSQL or SQLite into DuckDB, with the types that DuckLake uses there.
 * Values travel as text, and inlined rows in the same way as when they are flushed.
 */
final class CatalogConversion {
  private static final String STAGE = "staged";
  private static final int BOOKKEEPING_COLUMNS = 3;

  /** SQLite has no types for these, nor for ids and times. */
  private static final Set<String> FLAGS =
      Set.of("path_is_relative", "nulls_allowed", "contains_null", "contains_nan", "is_partition");

  private static final Set<String> TIMES = Set.of("snapshot_time", "schedule_start");

  private final Sql catalog;
  private final DuckDBConnection duckDb;
  private final String database;

  /** A column of the copy, and how its value follows from a column of text. */
  private record Converted(String name, UnaryOperator<String> fromText) {
    static Converted cast(String name, String type) {
      return new Converted(name, text -> "CAST(%s AS %s)".formatted(text, type));
    }
  }

  private CatalogConversion(Sql catalog, DuckDBConnection duckDb, String database) {
    this.catalog = catalog;
    this.duckDb = duckDb;
    this.database = database;
  }

  /** Writes these tables to the {@code database} that the statement {@code attach} creates. */
  static void write(Sql catalog, List<String> tables, String attach, String database) {
    Properties settings = new Properties();
    settings.putAll(
        Map.of("autoinstall_known_extensions", "false", "threads", "1", "temp_directory", ""));
    try (DuckDBConnection duckDb =
        (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings)) {
      CatalogConversion conversion = new CatalogConversion(catalog, duckDb, database);
      conversion.execute(
          "SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; " + attach + "; USE " + database);
      for (String table : tables) {
        if (!table.matches("ducklake_inlined_data_[0-9_]+")) {
          conversion.copyPlain(table);
        }
      }
      // Those that the catalog no longer lists are empty.
      for (long tableId :
          catalog.numbers("SELECT DISTINCT table_id AS value FROM {inlined_data_tables}")) {
        InlinedTable.of(catalog, tableId).stream().distinct().forEach(conversion::copyInlined);
      }
      conversion.execute("CHECKPOINT; USE memory; DETACH " + database);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private void copyPlain(String table) {
    Row.Mapper<Converted> column =
        row -> Converted.cast(row.text("name"), typeOf(row.text("name"), row.text("type")));
    List<Converted> columns =
        catalog.dialect() == Dialect.SQLITE
            ? catalog.query(
                "SELECT name, type FROM pragma_table_info(?) ORDER BY cid", column, table)
            : catalog.query(
                "SELECT attname AS name, format_type(atttypid, NULL) AS type FROM pg_attribute"
                    + " WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped ORDER"
                    + " BY attnum",
                column,
                catalog.table(table));
    String selection =
        columns.stream()
            .map(each -> "CAST(%1$s AS VARCHAR) AS %1$s".formatted(Sql.quote(each.name())))
            .collect(Collectors.joining(", "));
    Row.Mapper<List<@Nullable String>> texts =
        row -> {
          List<@Nullable String> values = new ArrayList<>();
          for (Converted each : columns) {
            values.add(row.optionalText(each.name()));
          }
          return values;
        };
    load(
        table,
        columns,
        sink ->
            catalog.forEach("SELECT " + selection + " FROM " + catalog.table(table), texts, sink));
  }

  private void copyInlined(InlinedTable table) {
    List<Column> own = TableDefinition.columnsOf(catalog, table);
    if (!table.holdsExactly(catalog, own)) {
      throw new UnsupportedTableException(
          table.name() + " does not have the columns of its schema version; flush it with DuckDB");
    }
    List<Converted> columns = new ArrayList<>();
    catalog
        .columnsOf(table.name())
        .subList(0, BOOKKEEPING_COLUMNS)
        .forEach(name -> columns.add(Converted.cast(name, "BIGINT")));
    own.forEach(
        column ->
            columns.add(new Converted(column.name(), text -> InlinedText.cast(text, column))));
    load(
        table.name(),
        columns,
        sink ->
            table.forEachRow(
                catalog, own, Long.MAX_VALUE, Long.MAX_VALUE, row -> sink.accept(texts(row))));
  }

  private static List<@Nullable String> texts(InlinedRow row) {
    List<@Nullable String> values = new ArrayList<>();
    values.add(Long.toString(row.rowId()));
    values.add(Long.toString(row.beginSnapshot()));
    values.add(Objects.toString(row.endSnapshot(), null));
    values.addAll(row.values());
    return values;
  }

  /** The rows are staged in the file, so that they need not fit in memory. */
  private void load(
      String table, List<Converted> columns, Consumer<Consumer<List<@Nullable String>>> rows) {
    execute(
        "CREATE TABLE %s (%s)".formatted(STAGE, list(columns, index -> "c" + index + " VARCHAR")));
    try (DuckDBAppender appender = duckDb.createAppender(database, "main", STAGE)) {
      rows.accept(values -> append(appender, values));
      appender.flush();
    } catch (SQLException e) {
      throw failure(e);
    }
    String converted =
        list(
            columns,
            index ->
                columns.get(index).fromText().apply(STAGE + ".c" + index)
                    + " AS "
                    + Sql.quote(columns.get(index).name()));
    execute(
        "CREATE TABLE %s AS SELECT %s FROM %s; DROP TABLE %3$s"
            .formatted(Sql.quote(table), converted, STAGE));
  }

  private static String list(List<Converted> columns, IntFunction<String> item) {
    return IntStream.range(0, columns.size()).mapToObj(item).collect(Collectors.joining(", "));
  }

  private static void append(DuckDBAppender appender, List<@Nullable String> values) {
    try {
      appender.beginRow();
      for (String value : values) {
        appender.append(value);
      }
      appender.endRow();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static String typeOf(String column, String storedType) {
    String stored = storedType.toLowerCase(Locale.ROOT);
    if (FLAGS.contains(column) || stored.equals("boolean")) {
      return "BOOLEAN";
    }
    if (TIMES.contains(column) || stored.startsWith("timestamp")) {
      return "TIMESTAMPTZ";
    }
    if (column.endsWith("_uuid") || stored.equals("uuid")) {
      return "UUID";
    }
    return stored.contains("int") ? "BIGINT" : "VARCHAR";
  }

  private void execute(String sql) {
    try (Statement statement = duckDb.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static LaketenderException failure(SQLException cause) {
    String reason =
        String.valueOf(cause.getMessage()).lines().findFirst().orElse("no reason given");
    return new LaketenderException(
        "the catalog cannot be copied to a DuckDB file ("
            + reason
            + "); check the room in the temporary folder, or flush the lake's inlined rows",
        cause);
  }
}
