package io.laketender.table.ducklake.internal.catalog;

import static java.util.stream.Collectors.toMap;

import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What the data files of a table still hold of columns and fields that it no longer has. */
public final class DroppedColumns {
  private DroppedColumns() {}

  /** By the id of each current file that has such a column, as the file's statistics tell. */
  public static Map<Long, Long> bytesByFile(Sql sql, long tableId) {
    List<Long> dropped =
        sql.queryTable(
            "SELECT table_id, column_id FROM {column} WHERE table_id = ? GROUP BY table_id,"
                + " column_id HAVING count(end_snapshot) = count(*)",
            row -> row.number("column_id"),
            tableId);
    if (dropped.isEmpty()) {
      return Map.of();
    }
    String query =
        """
        SELECT s.data_file_id, CAST(coalesce(sum(s.column_size_bytes), 0) AS BIGINT) AS bytes
        FROM {file_column_stats} s JOIN {data_file} f ON f.data_file_id = s.data_file_id
        WHERE s.table_id = ? AND f.end_snapshot IS NULL AND s.column_id IN (%s)
        GROUP BY s.data_file_id
        """
            .formatted(dropped.stream().map(String::valueOf).collect(Collectors.joining(",")));
    return sql
        .query(query, row -> Map.entry(row.number("data_file_id"), row.number("bytes")), tableId)
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
