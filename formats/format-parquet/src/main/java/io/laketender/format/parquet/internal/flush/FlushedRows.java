package io.laketender.format.parquet.internal.flush;

import static java.util.stream.Collectors.joining;

import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.duckdb.Sql;
import io.laketender.format.parquet.internal.duckdb.StagedOutput;
import io.laketender.format.parquet.internal.duckdb.Workspace;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.model.LiveRowIds;
import io.laketender.format.parquet.internal.source.DeletedRows;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;

/** What a flush has to know of the rows of a file that it wrote, gathered in the file's order. */
final class FlushedRows {
  private final LongSummaryStatistics rowIds = new LongSummaryStatistics();
  private final LongSummaryStatistics snapshots = new LongSummaryStatistics();
  private final DeletedRows ended = new DeletedRows();
  private final LiveRowIds live;

  FlushedRows(Workspace workspace, StagedOutput file, InlinedTable table, Location directory) {
    List<Column> embedded = Stream.of(EmbeddedColumn.values()).map(EmbeddedColumn::column).toList();
    String stored =
        embedded.stream()
            .map(column -> Sql.identifier(column.name()) + " AS " + Sql.working(column))
            .collect(joining(", "));
    String ids = embedded.stream().map(Sql::working).collect(joining(", "));
    LiveRowIds.Builder liveIds = new LiveRowIds.Builder();
    workspace.forEach(
        "SELECT %s, %s FROM (SELECT %s, row_number() OVER () AS position FROM %s) JOIN %s USING (%1$s) ORDER BY position"
            .formatted(
                ids, InlinedTable.END, stored, workspace.read(List.of(file.path())), table.name()),
        row -> {
          Long end = row.getObject(3) instanceof Long snapshot ? snapshot : null;
          if (end != null) {
            ended.add(rowIds.getCount(), end);
          }
          liveIds.add(row.getLong(1), end == null);
          rowIds.accept(row.getLong(1));
          snapshots.accept(row.getLong(2));
        });
    live = liveIds.build();
    if (rowIds.getCount() != file.rows()) {
      throw new UnsupportedTableException(
          directory
              + ": an inlined row has two versions from one snapshot; use the DuckLake extension to"
              + " flush it");
    }
  }

  long lowestRowId() {
    return rowIds.getMin();
  }

  long firstSnapshot() {
    return snapshots.getMin();
  }

  long lastSnapshot() {
    return snapshots.getMax();
  }

  DeletedRows ended() {
    return ended;
  }

  LiveRowIds live() {
    return live;
  }
}
