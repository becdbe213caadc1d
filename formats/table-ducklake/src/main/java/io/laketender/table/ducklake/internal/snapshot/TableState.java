package io.laketender.table.ducklake.internal.snapshot;

import static java.util.Objects.requireNonNull;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.storage.Location;
import io.laketender.core.table.Purgeable;
import io.laketender.format.parquet.internal.model.DatedDeletes;
import io.laketender.format.parquet.internal.model.DeleteFile;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.format.parquet.internal.model.SortOrder;
import io.laketender.format.parquet.internal.model.WriteOptions;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.catalog.DataPath;
import io.laketender.table.ducklake.internal.catalog.DroppedColumns;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.Settings;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.catalog.StoredOptions;
import io.laketender.table.ducklake.internal.catalog.StoredPath;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import io.laketender.table.ducklake.internal.job.Job;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that planning needs to know of one table, read in one transaction. */
record TableState(
    LakeTable table,
    SnapshotRow latest,
    long oldestSnapshot,
    Options options,
    Settings settings,
    DataPath dataPath,
    TableDefinition definition,
    SortOrder sortOrder,
    MergeWindow mergeWindow,
    Map<Long, Long> droppedBytes,
    Map<Long, LiveFile> files) {

  static TableState read(Session session, String name, Options options) {
    Sql sql = session.sql();
    LakeTable table =
        LakeTable.current(sql, name)
            .orElseThrow(
                () ->
                    new LaketenderException(
                        name + " was dropped or renamed during the run; run again"));
    if (!table.folder().text().isEmpty() && !table.folder().text().endsWith("/")) {
      throw new UnsupportedTableException(
          "%s has the path '%s', which is no folder; maintain it with DuckDB"
              .formatted(name, table.folder().text()));
    }
    DataPath dataPath = session.dataPath();
    if (table.folder().relative() && !dataPath.resolve(table.folder()).isWithin(dataPath.root())) {
      throw new UnsupportedTableException(
          "%s has the path '%s', which leads outside the data path; store it as an absolute path if that is meant"
              .formatted(name, table.folder().text()));
    }
    SnapshotRow latest = sql.once("latest snapshot", () -> SnapshotRow.latest(sql));
    long snapshot = latest.id();
    TableDefinition definition = new TableDefinition(sql, table.id());
    List<SortKey> keys = definition.sortKeys();
    return new TableState(
        table,
        latest,
        sql.once(
            "oldest snapshot",
            () -> sql.number("SELECT min(snapshot_id) AS value FROM {snapshot}")),
        options,
        session.settings(),
        dataPath,
        definition,
        keys.isEmpty()
            ? SortOrder.none()
            : new SortOrder(
                keys, definition.columnsAt(snapshot), Macros.calledBy(keys, sql, table.schemaId())),
        MergeWindow.of(sql, options, session.began()),
        DroppedColumns.bytesByFile(sql, table.id()),
        LiveFile.of(sql, table.id(), snapshot));
  }

  TableState withFiles(Map<Long, LiveFile> others) {
    return new TableState(
        table,
        latest,
        oldestSnapshot,
        options,
        settings,
        dataPath,
        definition,
        sortOrder,
        mergeWindow,
        droppedBytes,
        others);
  }

  long snapshot() {
    return latest.id();
  }

  Job.Table identity() {
    return new Job.Table(
        table.id(),
        table.uuid(),
        folder(),
        settings.isEncrypted(),
        options.get(DuckLakeOptions.METADATA_SCHEMA).orElse(null));
  }

  Location folder() {
    return dataPath.resolve(table.folder());
  }

  Location locate(StoredPath file) {
    return dataPath.resolve(file.under(table.folder()));
  }

  LiveFile file(Fragment fragment) {
    return requireNonNull(files.get(fragment.id()));
  }

  /** Why the user wants the table left alone, if so. */
  Optional<String> exclusion() {
    return isOptedOut() && options.get(CommonOptions.TABLE).isEmpty()
        ? Optional.of(
            (settings.isPaused(table) ? "the table is paused" : "auto_compact is false")
                + "; name the table to compact it")
        : Optional.empty();
  }

  /** A purge is asked for by a person, so {@code auto_compact} does not stop it. */
  boolean isOptedOut() {
    return settings.isPaused(table)
        || !(erases() || settings.get(StoredOptions.AUTO_COMPACT, table).orElse(true));
  }

  boolean erases() {
    return options.isOn(Purgeable.ERASING);
  }

  Optional<TableOrder> order() {
    return TableOrder.of(table, options, settings, sortOrder, definition.columnsAt(snapshot()));
  }

  long targetFileSize() {
    return options
        .get(DuckLakeOptions.TARGET_FILE_SIZE)
        .or(() -> settings.get(DuckLakeOptions.TARGET_FILE_SIZE, table))
        .orElse(WriteOptions.defaults().targetFileBytes());
  }

  /** New files keep the schema that their rows were written in, so old snapshots can read them. */
  Layout layout(long schemaSnapshot, Location directory) {
    return layout(schemaSnapshot, sortOrder, directory);
  }

  Layout layout(long schemaSnapshot, SortOrder order, Location directory) {
    return new Layout(definition.columnsAt(schemaSnapshot), order, writeOptions(), directory);
  }

  DatedDeletes deletesOf(LiveFile file) {
    return new DatedDeletes(
        file.openDeleteFiles().stream()
            .map(
                open ->
                    new DatedDeletes.Dated(
                        new DeleteFile(
                            locate(open.path()),
                            open.sizeBytes(),
                            open.knownFormat().orElseThrow()),
                        open.lifetime().begin()))
            .toList(),
        file.inlinedDeletes());
  }

  private WriteOptions writeOptions() {
    WriteOptions defaults = WriteOptions.defaults();
    return new WriteOptions(
        settings.get(StoredOptions.PARQUET_COMPRESSION, table).orElse(defaults.compression()),
        settings
            .get(StoredOptions.PARQUET_COMPRESSION_LEVEL, table)
            .map(Long::intValue)
            .orElse(null),
        settings
            .get(StoredOptions.PARQUET_VERSION, table)
            .map(Long::intValue)
            .orElse(defaults.parquetVersion()),
        settings.get(StoredOptions.PARQUET_ROW_GROUP_SIZE, table).orElse(defaults.rowGroupRows()),
        settings.get(StoredOptions.PARQUET_ROW_GROUP_SIZE_BYTES, table).orElse(null),
        targetFileSize());
  }
}
