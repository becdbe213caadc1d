package io.laketender.table.ducklake.internal.jdbc;

import static java.util.stream.Collectors.joining;

import java.io.Serial;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The statements of one transaction. In their text, {@code {data_file}} stands for the catalog's
 * table {@code ducklake_data_file}, in whichever schema holds it.
 */
public final class Sql {
  /** A statement failed; {@link Catalog} decides what that means. */
  static final class Failed extends RuntimeException {
    @Serial private static final long serialVersionUID = 1L;

    final SQLException failure;

    Failed(SQLException failure) {
      super(failure);
      this.failure = failure;
    }
  }

  /** Quoted identifiers are matched so that braces within them are passed over. */
  private static final Pattern TABLE = Pattern.compile("\"[^\"]*\"|\\{(\\w+)}");

  private static final int ROWS_PER_FETCH = 500;
  private static final int ROWS_PER_INSERT = 200;
  private static final int IDS_PER_STATEMENT = 5_000;

  private final Connection connection;
  private final Dialect dialect;
  private final Optional<String> schema;

  Sql(Connection connection, Dialect dialect, Optional<String> schema) {
    this.connection = connection;
    this.dialect = dialect;
    this.schema = schema;
  }

  public static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  /** A table of the catalog, by its full name, as a statement must spell it. */
  public String table(String name) {
    return schema.map(owner -> quote(owner) + ".").orElse("") + quote(name);
  }

  /** The database's own time. A catalog in a file has no clock but this host's. */
  public Optional<Instant> serverTime() {
    return dialect == Dialect.POSTGRES
        ? Optional.of(
            query("SELECT CAST(clock_timestamp() AS TEXT) AS now", row -> row.moment("now")).get(0))
        : Optional.empty();
  }

  public boolean exists(String name) {
    List<String> found =
        switch (dialect) {
          case DUCKDB ->
              texts(
                  "SELECT table_name AS value FROM duckdb_tables() WHERE database_name ="
                      + " current_database() AND schema_name = coalesce(?, current_schema()) AND"
                      + " table_name = ?",
                  schema.orElse(null),
                  name);
          case SQLITE ->
              texts(
                  "SELECT name AS value FROM pragma_table_list WHERE schema = ? AND name = ?",
                  schema.orElse("main"),
                  name);
          case POSTGRES ->
              texts("SELECT 'found' AS value WHERE to_regclass(?) IS NOT NULL", table(name));
        };
    return !found.isEmpty();
  }

  public <T> List<T> query(String sql, Row.Mapper<T> mapper, @Nullable Object... values) {
    List<T> rows = new ArrayList<>();
    fetch(sql, 0, mapper, rows::add, values);
    return rows;
  }

  /** Hands over the rows of a result that may not fit in memory. */
  public <T> void forEach(
      String sql, Row.Mapper<T> mapper, Consumer<T> consumer, @Nullable Object... values) {
    fetch(sql, ROWS_PER_FETCH, mapper, consumer, values);
  }

  /** The column named "value" of each row. */
  public List<String> texts(String sql, @Nullable Object... values) {
    return query(sql, row -> row.text("value"), values);
  }

  /** The column named "value" of each row. */
  public List<Long> numbers(String sql, @Nullable Object... values) {
    return query(sql, row -> row.number("value"), values);
  }

  /** The column named "value" of the only row. */
  public long number(String sql, @Nullable Object... values) {
    return numbers(sql, values).get(0);
  }

  public void execute(String sql, @Nullable Object... values) {
    run(named(sql), values);
  }

  /** Runs a statement that ends in a column's name for the rows where it has one of these ids. */
  public void executeForIds(String sql, Collection<Long> ids, @Nullable Object... values) {
    for (List<Long> batch : batches(List.copyOf(ids), IDS_PER_STATEMENT)) {
      run(named(sql) + dialect.among(batch), values);
    }
  }

  /** Inserts into {@code {table} (columns)}. */
  public void insert(String into, @Nullable Object... values) {
    insertAll(into, List.of(Arrays.asList(values)));
  }

  public void insertAll(String into, List<? extends List<?>> rows) {
    for (List<? extends List<?>> batch : batches(rows, ROWS_PER_INSERT)) {
      execute(
          "INSERT INTO "
              + into
              + " VALUES "
              + batch.stream().map(this::placeholders).collect(joining(", ")),
          batch.stream().flatMap(List::stream).toArray());
    }
  }

  public static <T> List<List<T>> batches(List<T> items, int size) {
    return IntStream.iterate(0, start -> start < items.size(), start -> start + size)
        .mapToObj(start -> items.subList(start, Math.min(items.size(), start + size)))
        .toList();
  }

  public Dialect dialect() {
    return dialect;
  }

  public List<String> columnsOf(String name) {
    try (PreparedStatement statement = prepare("SELECT * FROM " + table(name) + " LIMIT 0");
        ResultSet result = statement.executeQuery()) {
      List<String> columns = new ArrayList<>();
      for (int index = 1; index <= result.getMetaData().getColumnCount(); index++) {
        columns.add(result.getMetaData().getColumnLabel(index));
      }
      return columns;
    } catch (SQLException e) {
      throw new Failed(e);
    }
  }

  private String placeholders(List<?> row) {
    return row.stream()
        .map(value -> value instanceof Instant ? dialect.momentPlaceholder() : "?")
        .collect(joining(", ", "(", ")"));
  }

  private <T> void fetch(
      String sql,
      int fetchSize,
      Row.Mapper<T> mapper,
      Consumer<T> consumer,
      @Nullable Object[] values) {
    try (PreparedStatement statement = prepare(named(sql))) {
      bind(statement, values);
      statement.setFetchSize(fetchSize);
      try (ResultSet result = statement.executeQuery()) {
        Row row = new Row(result);
        while (result.next()) {
          consumer.accept(mapper.map(row));
        }
      }
    } catch (SQLException e) {
      throw new Failed(e);
    }
  }

  private void run(String sql, @Nullable Object[] values) {
    try (PreparedStatement statement = prepare(sql)) {
      bind(statement, values);
      statement.execute();
    } catch (SQLException e) {
      throw new Failed(e);
    }
  }

  private PreparedStatement prepare(String sql) throws SQLException {
    return connection.prepareStatement(sql);
  }

  /** The statement with the tables' full names. */
  private String named(String sql) {
    return TABLE
        .matcher(sql)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    match.group(1) == null ? match.group() : table("ducklake_" + match.group(1))));
  }

  private static void bind(PreparedStatement statement, @Nullable Object[] values)
      throws SQLException {
    for (int index = 0; index < values.length; index++) {
      Object value = values[index];
      statement.setObject(
          index + 1, value instanceof Instant moment ? Moments.format(moment) : value);
    }
  }
}
