package io.laketender.table.ducklake.internal.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import java.util.Map;

/** The table, listed nowhere and often absent, that holds small deletes from a table's files. */
public final class InlinedDeletes {
  private InlinedDeletes() {}

  /** By data file id. */
  public static Map<Long, List<Deletion>> read(Sql sql, long tableId) {
    if (!sql.exists(name(tableId))) {
      return Map.of();
    }
    // What this table calls row_id is a position in the file.
    return sql
        .query(
            "SELECT file_id, row_id, begin_snapshot FROM " + sql.table(name(tableId)),
            row ->
                Map.entry(
                    row.number("file_id"),
                    new Deletion(row.number("row_id"), row.number("begin_snapshot"))))
        .stream()
        .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
  }

  public static boolean exist(Sql sql, long tableId) {
    return sql.exists(name(tableId));
  }

  public static void create(Sql sql, long tableId) {
    sql.execute(
        "CREATE TABLE IF NOT EXISTS "
            + sql.table(name(tableId))
            + " (file_id BIGINT, row_id BIGINT, begin_snapshot BIGINT)");
  }

  public static void add(Sql sql, long tableId, long dataFileId, List<Deletion> deletions) {
    sql.insertAll(
        sql.table(name(tableId)) + " (file_id, row_id, begin_snapshot)",
        deletions.stream()
            .map(each -> List.of(dataFileId, each.position(), requireNonNull(each.snapshot())))
            .toList());
  }

  public static void remove(Sql sql, long tableId, List<Long> dataFileIds) {
    if (sql.exists(name(tableId))) {
      sql.executeForIds("DELETE FROM " + sql.table(name(tableId)) + " WHERE file_id", dataFileIds);
    }
  }

  static String name(long tableId) {
    return "ducklake_inlined_delete_" + tableId;
  }
}
