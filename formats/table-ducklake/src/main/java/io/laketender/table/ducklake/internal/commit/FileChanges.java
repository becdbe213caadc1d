package io.laketender.table.ducklake.internal.commit;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.crypto.FileKey;
import io.laketender.format.parquet.internal.crypto.FileKeys;
import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.format.parquet.internal.model.VariantStatistics;
import io.laketender.format.parquet.internal.model.WrittenDeletes;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.table.ducklake.internal.catalog.FileRemoval;
import io.laketender.table.ducklake.internal.catalog.InlinedDeletes;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Lifetime;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.Partition;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The changes that one snapshot makes to a table's files, gathered so as to be written in bulk. */
final class FileChanges {
  private final LakeTable table;
  private final Location folder;
  private long nextFileId;
  private FileKeys keys = FileKeys.NONE;
  private boolean dropsDeletedRows;

  private final List<List<?>> dataFiles = new ArrayList<>();
  private final List<List<?>> deleteFiles = new ArrayList<>();
  private final List<List<?>> columnStatistics = new ArrayList<>();
  private final List<List<?>> variantStatistics = new ArrayList<>();
  private final List<List<?>> partitionValues = new ArrayList<>();
  private final List<Long> removedDataFiles = new ArrayList<>();
  private final List<Long> removedDeleteFiles = new ArrayList<>();
  private final List<ColumnStatistics> writtenColumns = new ArrayList<>();
  private final List<Long> endedDataFiles = new ArrayList<>();
  private final List<Long> flushedDataFiles = new ArrayList<>();

  FileChanges(LakeTable table, Location folder, long nextFileId) {
    this.table = table;
    this.folder = folder;
    this.nextFileId = nextFileId;
  }

  long nextFileId() {
    return nextFileId;
  }

  List<ColumnStatistics> writtenColumns() {
    return writtenColumns;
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
        row(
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
    writtenColumns.addAll(file.statistics());
    for (ColumnStatistics column : file.statistics()) {
      columnStatistics.add(statistics(row(id, column.columnId()), column));
      for (VariantStatistics field : column.variantFields()) {
        variantStatistics.add(
            statistics(
                row(id, column.columnId(), field.path(), field.shreddedType()),
                field.statistics()));
      }
    }
    return id;
  }

  void addDeleteFile(long dataFileId, WrittenDeletes file, @Nullable Long endSnapshot) {
    deleteFiles.add(
        row(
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
    String counts =
        "column_size_bytes, value_count, null_count, min_value, max_value, contains_nan,"
            + " extra_stats)";
    sql.insertAll(
        "{data_file} (table_id, data_file_id, path, path_is_relative, file_format, encryption_key,"
            + " begin_snapshot, end_snapshot, partial_max, record_count, file_size_bytes,"
            + " footer_size, row_id_start, partition_id)",
        dataFiles);
    sql.insertAll(
        "{delete_file} (table_id, delete_file_id, data_file_id, path, path_is_relative, format,"
            + " encryption_key, begin_snapshot, end_snapshot, partial_max, delete_count,"
            + " file_size_bytes, footer_size)",
        deleteFiles);
    sql.insertAll(
        "{file_partition_value} (table_id, data_file_id, partition_key_index, partition_value)",
        partitionValues);
    sql.insertAll(
        "{file_column_stats} (table_id, data_file_id, column_id, " + counts, columnStatistics);
    sql.insertAll(
        "{file_variant_stats} (table_id, data_file_id, column_id, variant_path, shredded_type, "
            + counts,
        variantStatistics);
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

  private static List<?> statistics(List<@Nullable Object> row, ColumnStatistics of) {
    Collections.addAll(
        row,
        of.sizeBytes(),
        of.valueCount(),
        of.nullCount(),
        of.min(),
        of.max(),
        of.containsNan(),
        of.extraStats());
    return row;
  }
}
