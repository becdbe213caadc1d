package io.laketender.format.parquet.internal.flush;

import static java.util.stream.Collectors.joining;

import io.laketender.format.parquet.internal.duckdb.InlinedText;
import io.laketender.format.parquet.internal.duckdb.Sql;
import io.laketender.format.parquet.internal.duckdb.Workspace;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.model.InlinedRow;
import io.laketender.format.parquet.internal.model.InlinedRows;
import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBAppender;

/** Inlined rows, loaded into DuckDB with their columns' types and working names. */
final class InlinedTable {
  static final String ORDINAL = Sql.identifier("laketender#ordinal");
  static final String END = Sql.identifier("laketender#end");

  private final String name;
  private long rows;
  private long characters;

  InlinedTable(Workspace workspace, List<Column> columns, InlinedRows inlined) {

    String texts =
        columns.stream().map(column -> Sql.working(column) + " VARCHAR").collect(joining(", "));
    String bookkeeping =
        String.join(
            ", ",
            ORDINAL,
            Sql.working(EmbeddedColumn.ROW_ID.column()),
            Sql.working(EmbeddedColumn.SNAPSHOT_ID.column()),
            END);
    String loaded =
        workspace.load(
            bookkeeping.replace(",", " BIGINT,") + " BIGINT, " + texts,
            appender ->
                inlined.forEach(
                    row -> {
                      try {
                        append(appender, row);
                      } catch (SQLException e) {
                        throw workspace.failure(e);
                      }
                    }));
    name = workspace.newName();
    workspace.execute(
        "CREATE TABLE %s AS SELECT %s, %s FROM %s; DROP TABLE %4$s"
            .formatted(
                name,
                bookkeeping,
                columns.stream().map(InlinedTable::typed).collect(joining(", ")),
                loaded));
  }

  String name() {
    return name;
  }

  long rows() {
    return rows;
  }

  long bytesPerRow() {
    return characters / Math.max(1, rows);
  }

  private void append(DuckDBAppender appender, InlinedRow row) throws SQLException {
    appender
        .beginRow()
        .append(rows++)
        .append(row.rowId())
        .append(row.beginSnapshot())
        .append(row.endSnapshot());
    for (String text : row.values()) {
      characters += text == null ? 0 : text.length();
      appender.append(text);
    }
    appender.endRow();
  }

  private static String typed(Column column) {
    return InlinedText.cast(Sql.working(column), column) + " AS " + Sql.working(column);
  }
}
