package io.laketender.table.ducklake.internal.catalog;

import static java.util.stream.Collectors.toMap;

import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import java.util.Map;

/**
 * A table under one of its names; a rename ends one row and begins another.
 *
 * @param folder joined to its schema's, and never derived from a name
 */
public record LakeTable(
    long id, String uuid, long schemaId, TableName name, StoredPath folder, Lifetime lifetime) {
  /** Every row, oldest first. */
  public static List<LakeTable> all(Sql sql) {
    return sql.query(
        """
        SELECT t.table_id, CAST(t.table_uuid AS VARCHAR) AS table_uuid, t.schema_id, t.table_name,
          t.path, t.path_is_relative, t.begin_snapshot, t.end_snapshot,
          s.schema_name, s.path AS schema_path, s.path_is_relative AS schema_path_is_relative
        FROM {table} t JOIN {schema} s ON s.schema_id = t.schema_id
        ORDER BY t.begin_snapshot, t.table_id
        """,
        row ->
            new LakeTable(
                row.number("table_id"),
                row.text("table_uuid"),
                row.number("schema_id"),
                new TableName(row.text("schema_name"), row.text("table_name")),
                StoredPath.of(row, "path").under(StoredPath.of(row, "schema_path")),
                Lifetime.of(row)));
  }

  public static List<LakeTable> current(Sql sql) {
    return all(sql).stream().filter(table -> table.lifetime.isOpen()).toList();
  }

  /** The newest of each table's rows. */
  public static Map<Long, LakeTable> byId(List<LakeTable> oldestFirst) {
    return oldestFirst.stream()
        .collect(toMap(LakeTable::id, table -> table, (older, newer) -> newer));
  }

  /** From narrow to wide. */
  public List<Scope> scopes() {
    return List.of(Scope.table(id), Scope.schema(schemaId), Scope.LAKE);
  }
}
