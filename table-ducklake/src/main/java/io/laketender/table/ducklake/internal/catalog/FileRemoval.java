package io.laketender.table.ducklake.internal.catalog;

import java.time.Instant;
import java.util.List;

/** Takes files out of the catalog and onto its list of files to delete. */
public final class FileRemoval {
  /** A file to remove, with its path joined to its table's folder. */
  public record Removed(long id, StoredPath path) {}

  private FileRemoval() {}

  public static void dataFiles(Sql sql, List<Removed> files, Instant now) {
    for (String table :
        List.of(
            "{data_file}",
            "{file_column_stats}",
            "{file_variant_stats}",
            "{file_partition_value}")) {
      sql.executeForIds("DELETE FROM " + table + " WHERE data_file_id", ids(files));
    }
    schedule(sql, files, now);
  }

  public static void deleteFiles(Sql sql, List<Removed> files, Instant now) {
    sql.executeForIds("DELETE FROM {delete_file} WHERE delete_file_id", ids(files));
    schedule(sql, files, now);
  }

  public static List<Long> ids(List<Removed> files) {
    return files.stream().map(Removed::id).toList();
  }

  private static void schedule(Sql sql, List<Removed> files, Instant now) {
    sql.insertAll(
        "{files_scheduled_for_deletion} (data_file_id, path, path_is_relative, schedule_start)",
        files.stream()
            .map(
                file -> List.<Object>of(file.id(), file.path().text(), file.path().relative(), now))
            .toList());
  }
}
