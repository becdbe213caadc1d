package io.laketender.table.ducklake.internal.cleanup;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.laketender.core.option.Options;
import io.laketender.table.ducklake.internal.catalog.FileRemoval;
import io.laketender.table.ducklake.internal.catalog.InlinedDeletes;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.RetiredTable;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;

/**
 * Removes snapshots, and then the rows that only they could see.
 *
 * <p>It goes in short transactions, which is safe because a dead row stays dead. What a killed run
 * leaves behind is swept up by the next expiry.
 */
public record Expiry(Lake lake, Options options) {
  private static final int ROWS_PER_TRANSACTION = 5_000;
  private static final int TABLES_PER_TRANSACTION = 50;

  /** Those with a table's id, the table itself last. */
  private static final List<String> PARTS_OF_A_TABLE =
      List.of(
          "table_stats",
          "table_column_stats",
          "partition_column",
          "partition_info",
          "column",
          "column_tag",
          "sort_expression",
          "sort_info",
          "schema_versions",
          "column_mapping",
          "table");

  /** Returns the snapshots that this call removed, which the latest is never among. */
  public Set<Long> remove(Set<Long> snapshots) {
    Set<Long> removed = new HashSet<>();
    for (List<Long> batch :
        Sql.batches(snapshots.stream().sorted().toList(), ROWS_PER_TRANSACTION)) {
      removed.addAll(lake.write(options, session -> removeSnapshots(session.sql(), batch)));
    }
    sweep(lake.read(options, Inventory::read));
    return removed;
  }

  private static List<Long> removeSnapshots(Sql sql, List<Long> ascending) {
    long last = Math.min(ascending.get(ascending.size() - 1), SnapshotRow.latest(sql).id() - 1);
    List<Long> present =
        sql
            .numbers(
                "SELECT snapshot_id AS value FROM {snapshot} WHERE snapshot_id BETWEEN ? AND ?",
                ascending.get(0),
                last)
            .stream()
            .filter(Set.copyOf(ascending)::contains)
            .toList();
    sql.executeForIds("DELETE FROM {snapshot} WHERE snapshot_id", present);
    sql.executeForIds("DELETE FROM {snapshot_changes} WHERE snapshot_id", present);
    return present;
  }

  private void sweep(Inventory inventory) {
    NavigableSet<Long> retained = inventory.snapshotIdsWithout(Set.of());
    Map<Long, LakeTable> tables = LakeTable.byId(inventory.tables());
    // Delete files go first: once its data file's row is gone, nothing shows that one is dead.
    List<Inventory.Registered> dead =
        inventory.deadFiles(retained).stream()
            .sorted(comparing(file -> !file.isDeleteFile()))
            .toList();
    for (List<Inventory.Registered> batch : Sql.batches(dead, ROWS_PER_TRANSACTION)) {
      Map<Long, List<Inventory.Registered>> byTable =
          batch.stream().collect(groupingBy(Inventory.Registered::tableId));
      lake.change(
          options,
          sql ->
              byTable.forEach((id, files) -> schedule(sql, requireNonNull(tables.get(id)), files)));
    }
    for (List<Long> batch :
        Sql.batches(List.copyOf(inventory.goneTables(retained)), TABLES_PER_TRANSACTION)) {
      lake.change(options, sql -> removeTables(sql, batch));
    }
    lake.change(options, sql -> removeOtherObjects(sql, inventory.latestSnapshot()));
    new InlinedSweep(lake, options).run();
  }

  private void schedule(Sql sql, LakeTable table, List<Inventory.Registered> files) {
    List<Long> dataFiles = ids(files, false);
    FileRemoval removal = new FileRemoval(sql, table.folder(), lake.now());
    removal.deleteFiles(ids(files, true));
    removal.dataFiles(dataFiles);
    InlinedDeletes.remove(sql, table.id(), dataFiles);
  }

  private static List<Long> ids(List<Inventory.Registered> files, boolean deleteFiles) {
    return files.stream()
        .filter(file -> file.isDeleteFile() == deleteFiles)
        .map(Inventory.Registered::id)
        .toList();
  }

  private static void removeTables(Sql sql, List<Long> tableIds) {
    tableIds.forEach(tableId -> RetiredTable.retireAll(sql, tableId));
    sql.executeForIds("DELETE FROM {tag} WHERE object_id", tableIds);
    sql.executeForIds("DELETE FROM {metadata} WHERE scope = 'table' AND scope_id", tableIds);
    PARTS_OF_A_TABLE.forEach(
        part -> sql.executeForIds("DELETE FROM {" + part + "} WHERE table_id", tableIds));
  }

  private static void removeOtherObjects(Sql sql, long latestSnapshot) {
    String removeDead =
        """
        DELETE FROM {%s} AS dead WHERE end_snapshot <= ? AND NOT EXISTS (
          SELECT 1 FROM {snapshot} WHERE snapshot_id >= dead.begin_snapshot AND snapshot_id < dead.end_snapshot)
        """;
    for (String kind : List.of("view", "tag", "macro")) {
      sql.execute(removeDead.formatted(kind), latestSnapshot);
    }
    if (sql.exists("ducklake_view_column_tag")) {
      sql.execute(removeDead.formatted("view_column_tag"), latestSnapshot);
      sql.execute(
          "DELETE FROM {view_column_tag} WHERE view_id NOT IN (SELECT view_id FROM {view})");
    }
    // A table's folder and name hang on its schemas, so these stay while anything in them does.
    String unused = " AND schema_id NOT IN (SELECT schema_id FROM {table})";
    if (sql.columnsOf("ducklake_schema").contains("parent_schema_id")) {
      unused +=
          " AND NOT EXISTS (SELECT 1 FROM {schema} child WHERE child.parent_schema_id ="
              + " dead.schema_id)";
    }
    long schemas;
    do {
      schemas = sql.number("SELECT count(*) AS value FROM {schema}");
      sql.execute(removeDead.formatted("schema") + unused, latestSnapshot);
    } while (sql.number("SELECT count(*) AS value FROM {schema}") < schemas);
    sql.execute(
        "DELETE FROM {metadata} WHERE scope = 'schema' AND scope_id NOT IN (SELECT schema_id FROM"
            + " {schema})");
    sql.execute("DELETE FROM {macro_impl} WHERE macro_id NOT IN (SELECT macro_id FROM {macro})");
    sql.execute(
        "DELETE FROM {macro_parameters} WHERE macro_id NOT IN (SELECT macro_id FROM {macro})");
    sql.execute(
        "DELETE FROM {name_mapping} WHERE mapping_id NOT IN (SELECT mapping_id FROM"
            + " {column_mapping})");
  }
}
