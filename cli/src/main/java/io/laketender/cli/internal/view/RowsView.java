package io.laketender.cli.internal.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Grid;
import io.laketender.cli.internal.console.Humanize;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.Failure;
import io.laketender.table.ducklake.DuckLake.CompactedFiles;
import io.laketender.table.ducklake.DuckLake.DeletedFile;
import io.laketender.table.ducklake.DuckLake.ExpiredSnapshot;
import io.laketender.table.ducklake.DuckLake.FlushedRows;
import io.laketender.table.ducklake.DuckLake.ListedFile;
import io.laketender.table.ducklake.DuckLakeResult;
import java.util.List;
import java.util.stream.Collectors;

/** The rows that a DuckLake call returns, under the column names that DuckLake gives them. */
public final class RowsView<R> implements View {
  private static final List<Column<CompactedFiles>> COMPACTED =
      List.of(
          Column.text("schema_name", CompactedFiles::schemaName),
          Column.text("table_name", CompactedFiles::tableName),
          Column.number("files_processed", CompactedFiles::filesProcessed),
          Column.number("files_created", CompactedFiles::filesCreated));
  private static final List<Column<FlushedRows>> FLUSHED =
      List.of(
          Column.text("schema_name", FlushedRows::schemaName),
          Column.text("table_name", FlushedRows::tableName),
          Column.number("rows_flushed", FlushedRows::rowsFlushed));
  private static final List<Column<ExpiredSnapshot>> EXPIRED =
      List.of(
          Column.number("snapshot_id", ExpiredSnapshot::snapshotId),
          Column.text("snapshot_time", ExpiredSnapshot::snapshotTime),
          Column.number("schema_version", ExpiredSnapshot::schemaVersion),
          Column.text("changes", ExpiredSnapshot::changes),
          Column.text("author", ExpiredSnapshot::author),
          Column.text("commit_message", ExpiredSnapshot::commitMessage),
          Column.text("commit_extra_info", ExpiredSnapshot::commitExtraInfo));
  private static final List<Column<DeletedFile>> DELETED =
      List.of(
          Column.text("path", DeletedFile::path),
          Column.number("size_bytes", DeletedFile::sizeBytes));
  private static final List<Column<ListedFile>> LISTED =
      List.of(
          Column.text("data_file", ListedFile::dataFile),
          Column.number("data_file_size_bytes", ListedFile::dataFileSizeBytes),
          Column.number("data_file_footer_size", ListedFile::dataFileFooterSize),
          Column.text("delete_file", ListedFile::deleteFile),
          Column.number("delete_file_size_bytes", ListedFile::deleteFileSizeBytes),
          Column.number("delete_file_footer_size", ListedFile::deleteFileFooterSize));

  private final DuckLakeResult<R> result;
  private final List<Column<R>> columns;
  private final Wording wording;

  /** The verb of a call in two tenses, and what one of its rows stands for. */
  private record Wording(String verb, String past, String row, String nothing) {}

  private RowsView(DuckLakeResult<R> result, List<Column<R>> columns, Wording wording) {
    this.result = result;
    this.columns = columns;
    this.wording = wording;
  }

  public static View merged(DuckLakeResult<CompactedFiles> result) {
    return new RowsView<>(
        result, COMPACTED, new Wording("merge", "Merged", "file group", "No files to merge"));
  }

  public static View rewritten(DuckLakeResult<CompactedFiles> result) {
    return new RowsView<>(
        result, COMPACTED, new Wording("rewrite", "Rewrote", "file group", "No files to rewrite"));
  }

  public static View flushed(DuckLakeResult<FlushedRows> result) {
    return new RowsView<>(
        result, FLUSHED, new Wording("flush", "Flushed", "table", "No inlined rows to flush"));
  }

  public static View expired(DuckLakeResult<ExpiredSnapshot> result) {
    return new RowsView<>(
        result, EXPIRED, new Wording("expire", "Expired", "snapshot", "No snapshots to expire"));
  }

  public static View oldFiles(DuckLakeResult<DeletedFile> result) {
    return new RowsView<>(
        result, DELETED, new Wording("delete", "Deleted", "old file", "No old files to delete"));
  }

  public static View orphans(DuckLakeResult<DeletedFile> result) {
    return new RowsView<>(
        result,
        DELETED,
        new Wording("delete", "Deleted", "orphaned file", "No orphaned files to delete"));
  }

  public static View listed(DuckLakeResult<ListedFile> result) {
    return new RowsView<>(
        result, LISTED, new Wording("list", "Found", "data file", "The table has no data file"));
  }

  @Override
  public void print(Page page, boolean complete) {
    if (!result.rows().isEmpty()) {
      String verb = result.dryRun() ? "Would " + wording.verb() : wording.past();
      page.heading(verb + " " + Humanize.count(result.rows().size(), wording.row()));
      // A listing is asked for in order to be seen whole.
      printRows(page, Listing.of(result.rows(), complete || columns.equals(LISTED)));
    } else if (result.failures().isEmpty()) {
      page.heading(wording.nothing());
    }
    result.notes().forEach(page::line);
  }

  private void printRows(Page page, Listing<R> rows) {
    List<Column<R>> used =
        columns.stream()
            .filter(column -> rows.shown().stream().anyMatch(row -> !column.cell(row).isEmpty()))
            .toList();
    Grid grid =
        new Grid(used.stream().map(it -> it.numeric() ? ">" : "<").collect(Collectors.joining()))
            .titles(used.stream().map(Column::name).toArray(String[]::new));
    for (R row : rows.shown()) {
      grid.row(used.stream().map(column -> column.cell(row)).toArray(String[]::new));
    }
    page.grid(grid);
    rows.printRest(page);
  }

  @Override
  public void writeTo(ObjectNode json) {
    ArrayNode rows = json.put("dry_run", result.dryRun()).putArray("rows");
    for (R row : result.rows()) {
      ObjectNode values = rows.addObject();
      columns.forEach(column -> column.write(row, values));
    }
    result.notes().forEach(json.putArray("notes")::add);
  }

  @Override
  public List<BlockedWork> blocked() {
    return result.blocked();
  }

  @Override
  public List<Failure> failures() {
    return result.failures();
  }
}
