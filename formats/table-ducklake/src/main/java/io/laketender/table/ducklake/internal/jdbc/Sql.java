package io.laketender.table.ducklake.internal.jdbc;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.laketender.core.LaketenderException;
import java.io.Serial;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

  /** With more rows than these, a statement's own cost no longer matters. */
  private static final int ROWS_OF_ALL_TABLES = 20_000;

  private static final String ONE_TABLE = "table_id = ?";

  private final Connection connection;
  private final Dialect dialect;
  private final Optional<String> schema;
  private final @Nullable Answers answers;

  Sql(Connection connection, Dialect dialect, Optional<String> schema, @Nullable Answers answers) {
    this.answers = answers;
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
          case DUCKDB -> duckDbTables().contains(name) ? List.of(name) : List.of();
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

  /** Reads something that is immutable, or recalls it if the catalog cannot have changed since. */
  public <T> T once(String question, Supplier<T> reader) {
    return answers == null ? reader.get() : answers.once(List.of(schema, question), reader);
  }

  /**
   * A query for one lake table's rows, which may be run for all tables at once. It selects {@code
   * table_id}, its first parameter stands in {@code table_id = ?}, and the mapper takes all that it
   * needs from the row.
   */
  public <T> List<T> queryTable(String sql, Row.Mapper<T> mapper, long tableId, Object... others) {
    List<?> question = List.of(schema, sql, List.of(others));
    Optional<Map<Long, List<T>>> all =
        answers != null && answers.isFrequent(question)
            ? answers.once(question, () -> queryAllTables(sql, mapper, others))
            : Optional.empty();
    return all.map(rows -> List.copyOf(rows.getOrDefault(tableId, List.of())))
        .orElseGet(
            () ->
                query(sql, mapper, Stream.concat(Stream.of(tableId), Stream.of(others)).toArray()));
  }

  /** Hands over the rows of a result that may not fit in memory. */
  public <T> void forEach(
      String sql, Row.Mapper<T> mapper, Consumer<T> consumer, @Nullable Object... values) {
    fetch(sql, ROWS_PER_FETCH, mapper, consumer, values);
  }

  /**
   * Writes a result to a local Parquet file, unless the database is another than a DuckDB of our
   * own, which is sure to be on this host and to be allowed that.
   */
  public boolean export(String query, Path file) {
    if (answers != null) {
      run(
          "COPY (%s) TO '%s' (FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0, ROW_GROUP_SIZE 8192)"
              .formatted(named(query), file.toString().replace("'", "''")),
          new Object[0]);
    }
    return answers != null;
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

  /** The values are numbers, flags, texts and moments. */
  public void insertAll(String into, List<? extends List<?>> rows) {
    if (dialect == Dialect.DUCKDB && rows.size() > 1) {
      batches(rows, IDS_PER_STATEMENT).forEach(batch -> insertByColumn(into, batch));
      return;
    }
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

  /** DuckDB takes long over each parameter, so a column is one, whose texts the insert casts. */
  private void insertByColumn(String into, List<? extends List<?>> rows) {
    Object[] columns = new Object[rows.get(0).size()];
    try {
      for (int index = 0; index < columns.length; index++) {
        int column = index;
        columns[index] =
            connection.createArrayOf(
                "VARCHAR", rows.stream().map(row -> text(row.get(column))).toArray());
      }
    } catch (SQLException e) {
      throw new Failed(e);
    }
    execute(
        "INSERT INTO %s SELECT %s"
            .formatted(
                into,
                String.join(", ", Collections.nCopies(columns.length, "unnest(?::VARCHAR[])"))),
        columns);
  }

  private static @Nullable String text(@Nullable Object value) {
    return value instanceof Instant moment ? Moments.format(moment) : Objects.toString(value, null);
  }

  private Set<String> duckDbTables() {
    return once(
        "tables",
        () ->
            Set.copyOf(
                texts(
                    "SELECT table_name AS value FROM duckdb_tables() WHERE database_name ="
                        + " current_database() AND schema_name = coalesce(?, current_schema())",
                    schema.orElse(null))));
  }

  private <T> Optional<Map<Long, List<T>>> queryAllTables(
      String sql, Row.Mapper<T> mapper, Object[] values) {
    String unfiltered = sql.replace(ONE_TABLE, "table_id IS NOT NULL");
    if (number("SELECT count(*) AS value FROM (" + unfiltered + ")", values) > ROWS_OF_ALL_TABLES) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          query(unfiltered, row -> Map.entry(row.number("table_id"), mapper.map(row)), values)
              .stream()
              .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList()))));
    } catch (Failed | LaketenderException faultyRow) {
      // Asked alone, only the table that has it fails.
      return Optional.empty();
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
