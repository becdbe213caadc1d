package io.laketender.table.ducklake.internal.catalog;

import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.time.Instant;
import java.util.List;

/**
 * Takes files of one table out of the catalog and onto its list of files to delete.
 *
 * @param folder the table's, since a scheduled path starts from the data path
 */
public record FileRemoval(Sql sql, StoredPath folder, Instant now) {
  private static final String SCHEDULE =
      """
      INSERT INTO {files_scheduled_for_deletion} (data_file_id, path, path_is_relative, schedule_start)
      SELECT %1$s_id, CASE WHEN path_is_relative THEN ? || path ELSE path END,
        CASE WHEN path_is_relative THEN ? ELSE false END, %2$s
      FROM {%1$s} WHERE %1$s_id\
      """;

  public void dataFiles(List<Long> ids) {
    schedule("data_file", ids);
    for (String table :
        List.of("{file_column_stats}", "{file_variant_stats}", "{file_partition_value}")) {
      sql.executeForIds("DELETE FROM " + table + " WHERE data_file_id", ids);
    }
  }

  public void deleteFiles(List<Long> ids) {
    schedule("delete_file", ids);
  }

  private void schedule(String kind, List<Long> ids) {
    sql.executeForIds(
        SCHEDULE.formatted(kind, sql.dialect().momentPlaceholder()),
        ids,
        folder.text(),
        folder.relative(),
        now);
    sql.executeForIds("DELETE FROM {%1$s} WHERE %1$s_id".formatted(kind), ids);
  }
}
