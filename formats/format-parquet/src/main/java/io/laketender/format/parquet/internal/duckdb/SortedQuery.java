package io.laketender.format.parquet.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.format.parquet.internal.source.StoredField;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.parquet.format.SchemaElement;

/** Orders a relation of working names by a table's sort keys. */
final class SortedQuery {

  /** DuckDB's sort holds this many rows in memory at once, however wide they are. */
  private static final int ROWS_MERGED_AT_ONCE = 122_880;

  /** A sort holds its rows about three times over. */
  private static final int MEMORY_PER_SORTED_BYTE = 3;

  /** Leaves room for batches whose rows are wider than the average. */
  private static final int MEMORY_PER_BATCH_BYTE = 8;

  private static final String RANK = Sql.identifier("laketender#rank");
  private static final String ID = Sql.identifier("laketender#id");

  private SortedQuery() {}

  /** The clauses from {@code FROM} on that give a request's rows in order. */
  static String of(Workspace workspace, StagedOutput.Request request) {
    request
        .layout()
        .sortOrder()
        .macros()
        .forEach(macro -> workspace.execute(Sql.definition(macro)));
    long heldBytes = Math.min(request.rows(), ROWS_MERGED_AT_ONCE) * request.bytesPerRow();
    return heldBytes <= workspace.memory() / MEMORY_PER_SORTED_BYTE
        ? "FROM %s ORDER BY %s"
            .formatted(withKeys(request.relation(), request.layout()), order(request))
        : "FROM " + sortInBatches(workspace, request);
  }

  /**
   * For rows so wide that DuckDB's own sort cannot spill: ranks them by their keys alone, and moves
   * them between tables, which do spill, one batch at a time. Sorting each stretch of the input
   * first lets a batch of the output be found without reading all the rest.
   */
  private static String sortInBatches(Workspace workspace, StagedOutput.Request request) {
    long batch = Math.max(1, workspace.memory() / MEMORY_PER_BATCH_BYTE / request.bytesPerRow());
    String rows = workspace.newName();
    String ranks = workspace.newName();
    String runs = workspace.newName();
    String sorted = workspace.newName();
    String numbered = "(SELECT rowid AS %s, * FROM %s)".formatted(ID, rows);
    workspace.execute("CREATE TABLE %s AS FROM %s".formatted(rows, request.relation()));
    workspace.execute(
        "CREATE TABLE %s AS SELECT %s, row_number() OVER (ORDER BY %s) - 1 AS %s FROM %s ORDER BY 1"
            .formatted(ranks, ID, order(request), RANK, withKeys(numbered, request.layout())));
    String ranked = "FROM %s JOIN %s USING (%s)".formatted(numbered, ranks, ID);
    move(workspace, ranked, runs, ID, batch, request.rows());
    workspace.execute("DROP TABLE %s; DROP TABLE %s".formatted(rows, ranks));
    move(workspace, "FROM " + runs, sorted, RANK, batch, request.rows());
    workspace.execute("DROP TABLE " + runs);
    return sorted;
  }

  /** Fills a new table with ranges of a column that counts from zero, each in order of rank. */
  private static void move(
      Workspace workspace, String from, String table, String column, long batch, long rows) {
    workspace.execute("CREATE TABLE %s AS %s LIMIT 0".formatted(table, from));
    for (long start = 0; start < rows; start += batch) {
      workspace.execute(
          "INSERT INTO %s %s WHERE %s BETWEEN %d AND %d ORDER BY %s"
              .formatted(table, from, column, start, start + batch - 1, RANK));
    }
  }

  static String withKeys(String relation, Layout layout) {
    List<SortKey> keys = layout.sortOrder().keys();
    if (keys.isEmpty()) {
      return relation;
    }
    String values =
        IntStream.range(0, keys.size())
            .mapToObj(index -> "(" + keys.get(index).expression() + "\n) AS " + keyName(index))
            .collect(joining(", "));
    return "(SELECT *, %s FROM (SELECT *, %s FROM %s))"
        .formatted(values, currentColumns(layout), relation);
  }

  private static String order(StagedOutput.Request request) {
    List<SortKey> keys = request.layout().sortOrder().keys();
    StringJoiner order = new StringJoiner(", ");
    for (int index = 0; index < keys.size(); index++) {
      SortKey key = keys.get(index);
      order.add(
          keyName(index)
              + (key.descending() ? " DESC" : " ASC")
              + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
    }
    return order.add(request.tieBreak()).toString();
  }

  static String keyName(int index) {
    return Sql.identifier("laketender#key" + index);
  }

  /** The keys name the table's current columns, which the layout's may be an older version of. */
  private static String currentColumns(Layout layout) {
    List<Column> written = layout.columns();
    StoredField root =
        new StoredField(
            new SchemaElement("schema"), written.stream().map(StoredField::of).toList());
    Projection projection = new Projection(root, index -> Sql.working(written.get(index)), null);
    List<Column> current = layout.sortOrder().columns();
    return IntStream.range(0, current.size())
        .mapToObj(
            position ->
                projection.read(current.get(position), position)
                    + " AS "
                    + Sql.identifier(current.get(position).name()))
        .collect(joining(", "));
  }
}
