package io.laketender.table.ducklake.internal.cleanup;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.laketender.table.ducklake.internal.catalog.DataPath;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Lifetime;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.catalog.StoredPath;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Every snapshot, table and file that the catalog names, at one moment. */
record Inventory(
    DataPath dataPath,
    List<SnapshotRow> snapshots,
    List<StoredPath> schemaFolders,
    List<LakeTable> tables,
    List<Registered> files,
    List<Scheduled> scheduled,
    Set<String> unplacedNames) {

  /**
   * A data file or a delete file.
   *
   * @param path joined to its table's folder
   * @param dataFileId its own id, or that of the file that it deletes from
   */
  record Registered(
      long id,
      boolean isDeleteFile,
      long tableId,
      long dataFileId,
      Lifetime lifetime,
      StoredPath path) {}

  /** A file that is waiting to be deleted. */
  record Scheduled(long id, StoredPath path, Instant since) {}

  static Inventory read(Session session) {
    Sql sql = session.sql();
    List<LakeTable> tables = LakeTable.all(sql);
    Map<Long, LakeTable> tablesById = LakeTable.byId(tables);
    List<Registered> files = new ArrayList<>();
    Set<String> unplacedNames = new HashSet<>();
    for (Registered file : storedFiles(sql)) {
      LakeTable table = tablesById.get(file.tableId());
      if (table == null) {
        // Without its table a row's folder is unknown, so any file of that name is spared.
        unplacedNames.add(file.path().fileName());
      } else {
        files.add(
            new Registered(
                file.id(),
                file.isDeleteFile(),
                file.tableId(),
                file.dataFileId(),
                file.lifetime(),
                file.path().under(table.folder())));
      }
    }
    List<Scheduled> scheduled =
        sql.query(
            "SELECT data_file_id, path, path_is_relative, CAST(schedule_start AS VARCHAR) AS since"
                + " FROM {files_scheduled_for_deletion} ORDER BY data_file_id",
            row ->
                new Scheduled(
                    row.number("data_file_id"), StoredPath.of(row, "path"), row.moment("since")));
    List<StoredPath> schemaFolders =
        sql.query(
            "SELECT path, path_is_relative FROM {schema} WHERE path <> ''",
            row -> StoredPath.of(row, "path"));
    return new Inventory(
        session.dataPath(),
        SnapshotRow.all(sql),
        schemaFolders,
        tables,
        files,
        scheduled,
        unplacedNames);
  }

  long latestSnapshot() {
    return snapshots.get(snapshots.size() - 1).id();
  }

  NavigableSet<Long> snapshotIdsWithout(Set<Long> expired) {
    return snapshots.stream()
        .map(SnapshotRow::id)
        .filter(id -> !expired.contains(id))
        .collect(toCollection(TreeSet::new));
  }

  /** The tables that none of these snapshots sees under any name. */
  Set<Long> goneTables(NavigableSet<Long> retained) {
    Set<Long> gone = tables.stream().map(LakeTable::id).collect(toCollection(HashSet::new));
    tables.stream()
        .filter(table -> !table.lifetime().isDead(retained))
        .map(LakeTable::id)
        .forEach(gone::remove);
    return gone;
  }

  /** The files that none of these snapshots reads. */
  List<Registered> deadFiles(NavigableSet<Long> retained) {
    Set<Long> goneTables = goneTables(retained);
    Predicate<Registered> dead =
        file -> file.lifetime().isDead(retained) || goneTables.contains(file.tableId());
    Set<Long> deadDataFiles =
        files.stream()
            .filter(file -> !file.isDeleteFile())
            .filter(dead)
            .map(Registered::id)
            .collect(toSet());
    // The delete file of a wholly deleted data file never gets an end of its own.
    return files.stream()
        .filter(dead.or(file -> deadDataFiles.contains(file.dataFileId())))
        .toList();
  }

  private static List<Registered> storedFiles(Sql sql) {
    String columns =
        " table_id, data_file_id, begin_snapshot, end_snapshot, path, path_is_relative FROM ";
    return sql.query(
        "SELECT data_file_id AS id, 0 AS deletes,"
            + columns
            + "{data_file} UNION ALL SELECT delete_file_id, 1,"
            + columns
            + "{delete_file} ORDER BY 1",
        row ->
            new Registered(
                row.number("id"),
                row.number("deletes") == 1,
                row.number("table_id"),
                row.number("data_file_id"),
                Lifetime.of(row),
                StoredPath.of(row, "path")));
  }
}
