package io.laketender.format.parquet.internal.flush;

import static java.util.stream.Collectors.joining;

import io.laketender.format.parquet.internal.duckdb.InlinedText;
import io.laketender.format.parquet.internal.duckdb.Sql;
import io.laketender.format.parquet.internal.duckdb.Workspace;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.model.InlinedRow;
import io.laketender.format.parquet.internal.model.InlinedRows;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.duckdb.DuckDBAppender;

/** Inlined rows, loaded into DuckDB with their columns' types and working names. */
final class InlinedTable {
  static final String ORDINAL = Sql.identifier("laketender#ordinal");
  static final String END = Sql.identifier("laketender#end");

  private static final String LIFETIME =
      String.join(
          ", ",
          Sql.working(EmbeddedColumn.ROW_ID.column()),
          Sql.working(EmbeddedColumn.SNAPSHOT_ID.column()),
          END);

  private final String name;
  private long rows;
  private long bytes;

  InlinedTable(Workspace workspace, List<Column> columns, InlinedRows inlined) {
    name = workspace.newName();
    String typed = columns.stream().map(InlinedTable::typed).collect(joining(", "));
    List<String> texts = columns.stream().map(Sql::working).toList();
    Optional<Path> exported = workspace.placeForPlainFile().filter(inlined::exportTo);
    if (exported.isPresent()) {
      workspace.execute(
          "CREATE TABLE %s AS SELECT file_row_number AS %s, %s, %s FROM %s AS file(%3$s, %6$s)"
              .formatted(
                  name,
                  ORDINAL,
                  LIFETIME,
                  typed,
                  workspace.read(List.of(exported.get())),
                  String.join(", ", texts)));
      rows = workspace.query("SELECT count(*) FROM " + name, row -> row.getLong(1)).get(0);
      bytes = exported.get().toFile().length();
    } else {
      workspace.execute(
          "CREATE TABLE %s AS SELECT %s, %s, %s FROM %s; DROP TABLE %5$s"
              .formatted(name, ORDINAL, LIFETIME, typed, load(workspace, texts, inlined)));
    }
  }

  String name() {
    return name;
  }

  long rows() {
    return rows;
  }

  long bytesPerRow() {
    return bytes / Math.max(1, rows);
  }

  private String load(Workspace workspace, List<String> texts, InlinedRows inlined) {
    return workspace.load(
        "%s BIGINT, %s BIGINT, %s VARCHAR"
            .formatted(
                ORDINAL, LIFETIME.replace(",", " BIGINT,"), String.join(" VARCHAR, ", texts)),
        appender ->
            inlined.forEach(
                row -> {
                  try {
                    append(appender, row);
                  } catch (SQLException e) {
                    throw workspace.failure(e);
                  }
                }));
  }

  private void append(DuckDBAppender appender, InlinedRow row) throws SQLException {
    appender
        .beginRow()
        .append(rows++)
        .append(row.rowId())
        .append(row.beginSnapshot())
        .append(row.endSnapshot());
    for (String text : row.values()) {
      bytes += text == null ? 0 : text.length();
      appender.append(text);
    }
    appender.endRow();
  }

  private static String typed(Column column) {
    return InlinedText.cast(Sql.working(column), column) + " AS " + Sql.working(column);
  }
}
