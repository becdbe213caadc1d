package io.laketender.table.ducklake.internal.commit;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.crypto.FileKey;
import io.laketender.format.parquet.internal.crypto.FileKeys;
import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.format.parquet.internal.model.WrittenDeletes;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.table.ducklake.internal.catalog.CatalogVersion;
import io.laketender.table.ducklake.internal.catalog.FileRemoval;
import io.laketender.table.ducklake.internal.catalog.InlinedDeletes;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Lifetime;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.Partition;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The changes that one snapshot makes to a table's files, gathered so as to be written in bulk. */
final class FileChanges {
  private final LakeTable table;
  private final Location folder;
  private final FileStatistics statistics;
  private final boolean countsRowGroups;
  private long nextFileId;
  private FileKeys keys = FileKeys.NONE;
  private boolean dropsDeletedRows;

  private final List<List<?>> dataFiles = new ArrayList<>();
  private final List<List<?>> deleteFiles = new ArrayList<>();

  private final List<List<?>> partitionValues = new ArrayList<>();
  private final List<Long> removedDataFiles = new ArrayList<>();
  private final List<Long> removedDeleteFiles = new ArrayList<>();

  private final List<Long> endedDataFiles = new ArrayList<>();
  private final List<Long> flushedDataFiles = new ArrayList<>();

  FileChanges(Session session, LakeTable table, long nextFileId) {
    this.table = table;
    folder = session.dataPath().resolve(table.folder());
    statistics = new FileStatistics(session, table);
    countsRowGroups = session.settings().version().isAtLeast(CatalogVersion.V1_1);
    this.nextFileId = nextFileId;
  }

  long nextFileId() {
    return nextFileId;
  }

  List<ColumnStatistics> writtenColumns() {
    return statistics.written();
  }

  /** Whether the table's files will hold fewer deleted rows. */
  boolean dropsDeletedRows() {
    return dropsDeletedRows;
  }

  /** Gives the keys of the files that are added next. */
  void useKeys(FileKeys next) {
    keys = next;
  }

  /** Returns the file's id. {@code lastSnapshot} is given if the file embeds snapshot ids. */
  long addDataFile(
      WrittenFile file, Partition partition, Lifetime lifetime, @Nullable Long lastSnapshot) {
    long id = nextFileId++;
    dataFiles.add(
        fileRow(
            file.rowGroupCount(),
            id,
            file.location().relativeTo(folder),
            true,
            "parquet",
            keyOf(file.location()),
            lifetime.begin(),
            lifetime.end(),
            lastSnapshot,
            file.rowCount(),
            file.sizeBytes(),
            file.footerSize(),
            file.rowIdStart(),
            partition.id()));
    for (int index = 0; index < partition.values().size(); index++) {
      partitionValues.add(row(id, (long) index, partition.values().get(index)));
    }
    file.statistics().forEach(column -> statistics.add(id, column));
    return id;
  }

  void addDeleteFile(long dataFileId, WrittenDeletes file, @Nullable Long endSnapshot) {
    deleteFiles.add(
        fileRow(
            file.rowGroupCount(),
            nextFileId++,
            dataFileId,
            file.location().relativeTo(folder),
            true,
            "parquet",
            keyOf(file.location()),
            file.firstSnapshot(),
            endSnapshot,
            file.lastSnapshot(),
            file.deleteCount(),
            file.sizeBytes(),
            file.footerSize()));
  }

  /** Takes a data file out of every snapshot, and schedules it for deletion. */
  void remove(LiveFile file) {
    removedDataFiles.add(file.id());
    if (file.hasDeletes()) {
      removeDeletesOf(file);
      dropsDeletedRows = true;
    }
  }

  /** Takes a data file's delete files and inlined deletes out of every snapshot. */
  void removeDeletesOf(LiveFile file) {
    file.deleteFiles().forEach(old -> removedDeleteFiles.add(old.id()));
    flushedDataFiles.add(file.id());
  }

  /** Leaves a data file and its deletes to the older snapshots. */
  void end(LiveFile file) {
    endedDataFiles.add(file.id());
    dropsDeletedRows = true;
  }

  void write(Sql sql, long snapshot, Instant now) {
    FileRemoval removal = new FileRemoval(sql, table.folder(), now);
    removal.dataFiles(removedDataFiles);
    removal.deleteFiles(removedDeleteFiles);
    if (!flushedDataFiles.isEmpty()) {
      InlinedDeletes.remove(sql, table.id(), flushedDataFiles);
    }
    for (String files : List.of("{data_file}", "{delete_file}")) {
      sql.executeForIds(
          "UPDATE " + files + " SET end_snapshot = ? WHERE end_snapshot IS NULL AND data_file_id",
          endedDataFiles,
          snapshot);
    }
    String lastColumns = countsRowGroups ? ", row_group_count)" : ")";
    sql.insertAll(
        "{data_file} (table_id, data_file_id, path, path_is_relative, file_format, encryption_key,"
            + " begin_snapshot, end_snapshot, partial_max, record_count, file_size_bytes,"
            + " footer_size, row_id_start, partition_id"
            + lastColumns,
        dataFiles);
    sql.insertAll(
        "{delete_file} (table_id, delete_file_id, data_file_id, path, path_is_relative, format,"
            + " encryption_key, begin_snapshot, end_snapshot, partial_max, delete_count,"
            + " file_size_bytes, footer_size"
            + lastColumns,
        deleteFiles);
    sql.insertAll(
        "{file_partition_value} (table_id, data_file_id, partition_key_index, partition_value)",
        partitionValues);
    statistics.write();
  }

  private @Nullable String keyOf(Location file) {
    FileKey key = keys.keyOf(file);
    return key == null ? null : key.toBase64();
  }

  /** Every row starts with the table's id. */
  private List<@Nullable Object> row(@Nullable Object... values) {
    List<@Nullable Object> row = new ArrayList<>(Arrays.asList(values));
    row.add(0, table.id());
    return row;
  }

  private List<?> fileRow(@Nullable Long rowGroupCount, @Nullable Object... values) {
    List<@Nullable Object> row = row(values);
    if (countsRowGroups) {
      row.add(rowGroupCount);
    }
    return row;
  }
}
