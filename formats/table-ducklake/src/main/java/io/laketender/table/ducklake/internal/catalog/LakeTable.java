package io.laketender.table.ducklake.internal.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table under one of its names; a rename ends one row and begins another.
 *
 * @param folder joined to its schema's, and never derived from a name
 */
public record LakeTable(
    long id, String uuid, long schemaId, TableName name, StoredPath folder, Lifetime lifetime) {
  /** Every row, oldest first. */
  public static List<LakeTable> all(Sql sql) {
    Map<Long, LakeSchema> schemas = LakeSchema.all(sql);
    return sql.query(
        """
        SELECT table_id, CAST(table_uuid AS VARCHAR) AS table_uuid, schema_id, table_name,
          path, path_is_relative, begin_snapshot, end_snapshot
        FROM {table} WHERE schema_id IN (SELECT schema_id FROM {schema})
        ORDER BY begin_snapshot, table_id
        """,
        row -> {
          LakeSchema schema = requireNonNull(schemas.get(row.number("schema_id")));
          return new LakeTable(
              row.number("table_id"),
              row.text("table_uuid"),
              schema.id(),
              TableName.in(schema.path(), row.text("table_name")),
              StoredPath.of(row, "path").under(schema.folder()),
              Lifetime.of(row));
        });
  }

  public static List<LakeTable> current(Sql sql) {
    return all(sql).stream().filter(table -> table.lifetime.isOpen()).toList();
  }

  public static Optional<LakeTable> current(Sql sql, String name) {
    Map<String, LakeTable> byName =
        sql.once(
            "current tables",
            () ->
                current(sql).stream()
                    .collect(
                        toMap(
                            table -> table.name.toString(),
                            table -> table,
                            (first, other) -> first)));
    return Optional.ofNullable(byName.get(name));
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
