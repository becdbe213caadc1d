package io.laketender.simulation;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The table as the catalog describes it at one moment, read by DuckLake's rules. */
final class LakeContents {
  /** A live row, and where it is stored: at a position of a file, or in an inlined table. */
  record Stored(Row row, Long fileId, long position, String inlinedTable) {}

  private final LakeFiles files;
  private final List<Database.Values> columns;
  private final List<Database.Values> dataFiles;
  private final List<Database.Values> deleteFiles;
  private final List<Database.Values> inlinedDeletes;
  private final Map<String, List<Database.Values>> inlinedRows = new HashMap<>();

  LakeContents(Database catalog, LakeFiles files) {
    this.files = files;
    columns = catalog.query("SELECT column_id, begin_snapshot, end_snapshot FROM ducklake_column");
    dataFiles = catalog.query("SELECT * FROM ducklake_data_file");
    deleteFiles = catalog.query("SELECT * FROM ducklake_delete_file");
    inlinedDeletes = catalog.query("SELECT * FROM ducklake_inlined_delete_1");
    for (Database.Values table :
        catalog.query("SELECT table_name FROM ducklake_inlined_data_tables")) {
      String name = table.text("table_name");
      inlinedRows.put(name, catalog.query("SELECT * FROM %s", name));
    }
  }

  List<Integer> columnsAt(long snapshot) {
    return visible(columns, snapshot).map(column -> column.number("column_id").intValue()).toList();
  }

  List<Stored> rowsAt(long snapshot) {
    List<Stored> rows = new ArrayList<>();
    List<Integer> current = columnsAt(snapshot);
    visible(dataFiles, snapshot).forEach(file -> rows.addAll(rowsOf(file, snapshot, current)));
    inlinedRows.forEach(
        (table, stored) ->
            visible(stored, snapshot)
                .forEach(
                    values ->
                        rows.add(
                            new Stored(
                                row(values.number("row_id"), values, current), null, 0, table))));
    return rows;
  }

  Stream<Location> filesAt(long snapshot) {
    return visible(dataFiles, snapshot)
        .flatMap(
            file ->
                Stream.concat(
                    Stream.of(file), deleteFileAt(file.number("data_file_id"), snapshot).stream()))
        .map(LakeFiles::locationOf);
  }

  Optional<Database.Values> deleteFileAt(long dataFile, long snapshot) {
    List<Database.Values> found =
        visible(deleteFiles, snapshot)
            .filter(file -> file.number("data_file_id") == dataFile)
            .toList();
    if (found.size() > 1) {
      throw new AssertionError(
          "file %d has the delete files %s at snapshot %d".formatted(dataFile, found, snapshot));
    }
    return found.stream().findFirst();
  }

  /** The snapshot from which each position of a delete file is deleted. */
  Map<Long, Long> deletions(Database.Values deleteFile) {
    long first = deleteFile.number("begin_snapshot");
    return files.read(deleteFile).stream()
        .collect(
            toMap(row -> row.number("pos"), row -> row.numberOr(LakeFiles.SNAPSHOT_ID, first)));
  }

  private List<Stored> rowsOf(Database.Values file, long snapshot, List<Integer> current) {
    long id = file.number("data_file_id");
    Map<Long, Long> deletedFrom =
        new HashMap<>(deleteFileAt(id, snapshot).map(this::deletions).orElse(Map.of()));
    inlinedDeletes.stream()
        .filter(delete -> delete.number("file_id") == id)
        .forEach(
            delete ->
                deletedFrom.merge(
                    delete.number("row_id"), delete.number("begin_snapshot"), Math::min));
    List<Stored> rows = new ArrayList<>();
    long position = 0;
    for (Database.Values values : files.read(file)) {
      boolean isLater =
          file.numberOr("partial_max", 0) > snapshot
              && values.numberOr(LakeFiles.SNAPSHOT_ID, 0) > snapshot;
      if (!isLater && snapshot < deletedFrom.getOrDefault(position, Long.MAX_VALUE)) {
        Long embedded = values.number(LakeFiles.ROW_ID);
        long rowId = embedded == null ? file.number("row_id_start") + position : embedded;
        rows.add(new Stored(row(rowId, values, current), id, position, null));
      }
      position++;
    }
    assertThat(position).as("rows of file %d", id).isEqualTo(file.number("record_count"));
    return rows;
  }

  private static Row row(long rowId, Database.Values values, List<Integer> columns) {
    Map<Integer, Long> cells = new HashMap<>(Map.of(Row.ID, rowId));
    columns.forEach(column -> cells.computeIfAbsent(column, same -> values.number("c" + column)));
    return new Row(cells);
  }

  private static Stream<Database.Values> visible(List<Database.Values> rows, long snapshot) {
    return rows.stream().filter(row -> row.isVisibleAt(snapshot));
  }
}
