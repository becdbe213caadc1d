package io.laketender.table.ducklake.internal.catalog;

import io.laketender.core.LaketenderException;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A schema of the lake, under its newest name.
 *
 * @param path its parents' names from the outermost on, and then its own
 * @param folder starts from the data path, also if the schema is nested
 */
public record LakeSchema(long id, List<String> path, StoredPath folder, boolean isCurrent) {
  private record SchemaRow(
      long id, @Nullable Long parentId, String name, StoredPath folder, Lifetime lifetime) {}

  /** By id, dropped ones included. */
  static Map<Long, LakeSchema> all(Sql sql) {
    Map<Long, SchemaRow> rows = new HashMap<>();
    sql.query(
            "SELECT * FROM {schema} ORDER BY begin_snapshot",
            row ->
                new SchemaRow(
                    row.number("schema_id"),
                    row.has("parent_schema_id") ? row.optionalNumber("parent_schema_id") : null,
                    row.text("schema_name"),
                    StoredPath.of(row, "path"),
                    Lifetime.of(row)))
        .forEach(row -> rows.put(row.id(), row));
    Map<Long, LakeSchema> schemas = new HashMap<>();
    rows.forEach(
        (id, row) ->
            schemas.put(
                id, new LakeSchema(id, pathOf(row, rows), row.folder(), row.lifetime().isOpen())));
    return schemas;
  }

  /** The dotted path, quoted only where it must be. */
  public String name() {
    return Names.format(path);
  }

  private static List<String> pathOf(SchemaRow schema, Map<Long, SchemaRow> rows) {
    List<String> path = new ArrayList<>();
    for (SchemaRow level = schema; level != null; level = rows.get(level.parentId())) {
      if (path.size() == rows.size()) {
        throw new LaketenderException(
            "the schema '%s' lies within itself; correct parent_schema_id in ducklake_schema"
                .formatted(schema.name()));
      }
      path.add(0, level.name());
    }
    return path;
  }
}
