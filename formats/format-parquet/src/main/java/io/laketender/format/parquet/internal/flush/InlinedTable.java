package io.laketender.format.parquet.internal.flush;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.laketender.format.parquet.internal.duckdb.Sql;
import io.laketender.format.parquet.internal.duckdb.Workspace;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.model.InlinedRow;
import io.laketender.format.parquet.internal.model.ValueChangeException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Inlined rows, loaded into DuckDB with their columns' types and working names. */
final class InlinedTable {
  static final String ORDINAL = Sql.identifier("laketender#ordinal");
  static final String END = Sql.identifier("laketender#end");

  private static final HexFormat ESCAPED_BYTES = HexFormat.of().withPrefix("\\x");

  private final List<Column> columns;
  private final String name;
  private long rows;
  private long characters;

  InlinedTable(Workspace workspace, List<Column> columns, Iterable<InlinedRow> inlined) {
    this.columns = columns;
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
            appender -> {
              for (InlinedRow row : inlined) {
                append(appender, row);
              }
            });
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
    for (int index = 0; index < columns.size(); index++) {
      String text = text(columns.get(index), row.values().get(index));
      characters += text == null ? 0 : text.length();
      appender.append(text);
    }
    appender.endRow();
  }

  private static @Nullable String text(Column column, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    if (column.leaves().anyMatch(leaf -> leaf.type().equals("variant"))) {
      // A variant's text does not say which types its values had.
      throw ValueChangeException.of(column);
    }
    if (!(value instanceof byte[] bytes)) {
      return value.toString();
    }
    if (column.type().equals("blob") || column.type().equals("geometry")) {
      return ESCAPED_BYTES.formatHex(bytes);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw ValueChangeException.of(column);
    }
  }

  private static String typed(Column column) {
    String text = Sql.working(column);
    String value =
        column.type().equals("geometry")
            ? "CASE WHEN starts_with(%1$s, '\\x') THEN ST_GeomFromWKB(%1$s::BLOB) ELSE %1$s::GEOMETRY END"
                .formatted(text)
            : Sql.cast(text, column);
    return value + " AS " + text;
  }
}
