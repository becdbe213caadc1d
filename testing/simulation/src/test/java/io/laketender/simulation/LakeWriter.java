package io.laketender.simulation;

import static java.util.stream.Collectors.joining;

import io.laketender.core.storage.ObjectInfo;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stands in for DuckDB. A transaction chooses its rows when it begins and may commit much later,
 * when it looks for conflicts as the extension does: in the log of changes, blind spots included.
 */
final class LakeWriter {
  private static final Set<String> AGAINST_INLINED_DELETE = Set.of("inline_flush");
  private static final Set<String> AGAINST_FILE_DELETE =
      Set.of("merge_adjacent", "rewrite_delete", "deleted_from_table");

  private final Database catalog;
  private final LakeFiles files;
  private final Model model;
  private final Dice dice;
  private final Clock clock;
  private long nextRowId;
  private int nextColumn = 3;
  private String inlinedTable;

  LakeWriter(World.Means means, Database catalog, LakeFiles files) {
    this.catalog = catalog;
    this.files = files;
    model = means.model();
    dice = means.dice();
    clock = means.clock();
    startInlinedTable();
  }

  Runnable insert(boolean inlined) {
    List<Integer> columns = contents().columnsAt(latest());
    List<Row> rows =
        Stream.generate(() -> Row.random(nextRowId++, columns, dice))
            .limit(2 + dice.below(4))
            .toList();
    ObjectInfo file = inlined ? null : files.writeRows(rows, columns);
    return () -> {
      long snapshot = addSnapshot(Set.of(inlined ? "inlined_insert" : "inserted_into_table"));
      if (inlined) {
        inline(rows, columns, snapshot);
      } else {
        catalog.execute(
            "INSERT INTO ducklake_data_file VALUES (%d, 1, %d, NULL, NULL, '%s', 1, 'parquet', %d,"
                + " %d, NULL, %d, NULL, NULL, NULL, NULL)",
            newFileId(),
            snapshot,
            file.location().name(),
            rows.size(),
            file.size(),
            rows.get(0).id());
      }
      catalog.execute(
          "UPDATE ducklake_table_stats SET record_count = record_count + %d, next_row_id = %d",
          rows.size(), nextRowId);
      model.commit(snapshot, Set.of(), rows);
    };
  }

  /** Deletes rows, by delete files or in the catalog, and if it {@code updates} adds them anew. */
  Runnable delete(List<Long> ids, boolean byFile, boolean updates) {
    long began = latest();
    LakeContents seen = contents();
    List<Integer> columns = seen.columnsAt(began);
    List<LakeContents.Stored> chosen =
        seen.rowsAt(began).stream().filter(stored -> ids.contains(stored.row().id())).toList();
    List<Row> added =
        updates ? ids.stream().map(id -> Row.random(id, columns, dice)).toList() : List.of();
    Map<Boolean, List<LakeContents.Stored>> byDeleteFile =
        chosen.stream()
            .collect(Collectors.partitioningBy(stored -> byFile && stored.fileId() != null));
    Set<String> changes = new TreeSet<>();
    Set<String> conflicts = new HashSet<>();
    for (LakeContents.Stored stored : chosen) {
      boolean inFile = byDeleteFile.get(true).contains(stored);
      changes.add(inFile ? "deleted_from_table" : "inlined_delete");
      conflicts.addAll(inFile ? AGAINST_FILE_DELETE : AGAINST_INLINED_DELETE);
    }
    return () -> {
      if (!chosen.isEmpty() && mayCommit(began, conflicts)) {
        long snapshot = addSnapshot(changes);
        byDeleteFile.get(false).forEach(stored -> deleteInCatalog(stored, snapshot));
        byDeleteFile.get(true).stream()
            .collect(Collectors.groupingBy(LakeContents.Stored::fileId))
            .forEach((file, rows) -> deleteByFile(seen, file, rows, began, snapshot));
        inline(added, columns, snapshot);
        catalog.execute(
            "UPDATE ducklake_table_stats SET record_count = record_count + %d", added.size());
        model.commit(snapshot, ids, added);
      }
    };
  }

  void addColumn() {
    long snapshot = addSnapshot(Set.of("altered_table"));
    catalog.execute(
        "INSERT INTO ducklake_column VALUES (%1$d, %2$d, NULL, 1, %1$d, 'c%1$d', 'int64', NULL,"
            + " NULL, 1, NULL, NULL, NULL)",
        nextColumn++, snapshot);
    startSchemaVersion(snapshot);
  }

  void dropColumn() {
    List<Integer> columns = contents().columnsAt(latest());
    if (columns.size() > 1) {
      int column = dice.pick(columns);
      long snapshot = addSnapshot(Set.of("altered_table"));
      catalog.execute(
          "UPDATE ducklake_column SET end_snapshot = %d WHERE column_id = %d", snapshot, column);
      startSchemaVersion(snapshot);
      model.commit(snapshot, model.latest().stream().map(row -> row.with(column, null)));
    }
  }

  /**
   * The extension overlooks a conflict whose snapshot has expired. This writer gives up instead.
   */
  private boolean mayCommit(long began, Set<String> conflicts) {
    List<Database.Values> log =
        catalog.query(
            "SELECT changes_made FROM ducklake_snapshot_changes WHERE snapshot_id > %d", began);
    return log.size() == latest() - began
        && log.stream()
            .flatMap(entry -> Stream.of(entry.text("changes_made").split(",", -1)))
            .noneMatch(change -> conflicts.contains(change.replace(":1", "")));
  }

  private void deleteInCatalog(LakeContents.Stored stored, long snapshot) {
    if (stored.fileId() == null) {
      catalog.execute(
          "UPDATE %s SET end_snapshot = %d WHERE row_id = %d AND end_snapshot IS NULL",
          stored.inlinedTable(), snapshot, stored.row().id());
    } else {
      catalog.execute(
          "INSERT INTO ducklake_inlined_delete_1 VALUES (%d, %d, %d)",
          stored.fileId(), stored.position(), snapshot);
    }
  }

  /** A second delete replaces the first one's file with one that has the positions of both. */
  private void deleteByFile(
      LakeContents seen, long dataFile, List<LakeContents.Stored> rows, long began, long snapshot) {
    Optional<Database.Values> old = seen.deleteFileAt(dataFile, began);
    SortedMap<Long, Long> deletions = new TreeMap<>(old.map(seen::deletions).orElse(Map.of()));
    rows.forEach(stored -> deletions.put(stored.position(), snapshot));
    ObjectInfo file = files.writeDeletes(deletions, old.isPresent());
    old.ifPresent(
        replaced ->
            catalog.execute(
                """
                DELETE FROM ducklake_delete_file WHERE delete_file_id = %1$d;
                INSERT INTO ducklake_files_scheduled_for_deletion VALUES (%1$d, 'main/t/%2$s', 1, '%3$s')
                """,
                replaced.number("delete_file_id"), replaced.text("path"), now()));
    catalog.execute(
        "INSERT INTO ducklake_delete_file VALUES (%d, 1, %d, NULL, %d, '%s', 1, 'parquet', %d, %d,"
            + " NULL, NULL, %s)",
        newFileId(),
        old.map(replaced -> replaced.number("begin_snapshot")).orElse(snapshot),
        dataFile,
        file.location().name(),
        deletions.size(),
        file.size(),
        old.isPresent() ? snapshot : "NULL");
  }

  private void inline(List<Row> rows, List<Integer> columns, long snapshot) {
    for (Row row : rows) {
      catalog.execute(
          "INSERT INTO %s VALUES (%d, %d, NULL, %s)",
          inlinedTable, row.id(), snapshot, LakeFiles.literals(row, columns));
    }
  }

  private void startSchemaVersion(long snapshot) {
    catalog.execute(
        """
        UPDATE ducklake_snapshot SET schema_version = schema_version + 1 WHERE snapshot_id = %1$d;
        INSERT INTO ducklake_schema_versions SELECT %1$d, schema_version, 1 FROM ducklake_snapshot WHERE snapshot_id = %1$d
        """,
        snapshot);
    startInlinedTable();
  }

  private void startInlinedTable() {
    long version = head().number("schema_version");
    inlinedTable = "ducklake_inlined_data_1_" + version;
    catalog.execute(
        """
        CREATE TABLE %1$s (row_id BIGINT, begin_snapshot BIGINT, end_snapshot BIGINT, %2$s);
        INSERT INTO ducklake_inlined_data_tables VALUES (1, '%1$s', %3$d)
        """,
        inlinedTable,
        contents().columnsAt(latest()).stream()
            .map(column -> "c" + column + " BIGINT")
            .collect(joining(", ")),
        version);
  }

  private long addSnapshot(Set<String> changes) {
    long snapshot = latest() + 1;
    catalog.execute(
        """
        INSERT INTO ducklake_snapshot SELECT %1$d, '%2$s', schema_version, next_catalog_id, next_file_id
        FROM ducklake_snapshot WHERE snapshot_id = %1$d - 1;
        INSERT INTO ducklake_snapshot_changes VALUES (%1$d, '%3$s', NULL, NULL, NULL)
        """,
        snapshot, now(), changes.stream().map(change -> change + ":1").collect(joining(",")));
    return snapshot;
  }

  private long newFileId() {
    long id = head().number("next_file_id");
    catalog.execute(
        "UPDATE ducklake_snapshot SET next_file_id = %d WHERE snapshot_id = %d", id + 1, latest());
    return id;
  }

  private String now() {
    return clock.instant().toString().replace("T", " ").replace("Z", "+00");
  }

  private long latest() {
    return head().number("snapshot_id");
  }

  private Database.Values head() {
    return catalog
        .query("SELECT * FROM ducklake_snapshot ORDER BY snapshot_id DESC LIMIT 1")
        .get(0);
  }

  private LakeContents contents() {
    return new LakeContents(catalog, files);
  }
}
