package io.laketender.index.lance.internal.build;

import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.schema.TableSchema;
import io.laketender.index.lance.internal.segment.IndexSkippedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The field that an index is on, within the one column that holds it.
 *
 * @param schema of that column alone. The fields on the path have plain names, so that no name of
 *     the user's needs quoting; an index refers to its field by id.
 * @param path from the column down to the field
 */
public record IndexedColumn(SchemaRecord schema, List<FieldRecord> path) {
  private static final int NO_PARENT = -1;

  public static IndexedColumn of(SchemaRecord table, int fieldId) {
    Map<Integer, FieldRecord> fields = new HashMap<>();
    table.getFieldsList().forEach(field -> fields.put(field.getId(), field));
    List<FieldRecord> path = new ArrayList<>();
    for (int id = fieldId; id != NO_PARENT; id = path.get(0).getParentId()) {
      FieldRecord field = fields.remove(id);
      if (field == null) {
        throw new IndexSkippedException(
            "its column is not in the table; drop the index with Lance");
      }
      if (!path.isEmpty() && !field.getLogicalType().equals("struct")) {
        throw new IndexSkippedException("it is on a field inside a list; update it with Lance");
      }
      path.add(0, field.toBuilder().setName("field" + id).build());
    }
    path.forEach(field -> fields.put(field.getId(), field));
    Set<Integer> kept = new HashSet<>(Set.of(path.get(0).getId()));
    SchemaRecord.Builder schema = SchemaRecord.newBuilder();
    for (FieldRecord field : table.getFieldsList()) {
      if (kept.contains(field.getId()) || kept.contains(field.getParentId())) {
        kept.add(field.getId());
        schema.addFields(fields.getOrDefault(field.getId(), field));
      }
    }
    return new IndexedColumn(schema.build(), List.copyOf(path));
  }

  /** The same without the fields beside it, if it is plain text in a column of its own. */
  public IndexedColumn onlyText() {
    FieldRecord field = path.get(path.size() - 1);
    if (!field.getLogicalType().matches("(large_)?string")
        || TableSchema.of(schema).leaves().stream()
            .noneMatch(leaf -> leaf.field().id() == field.getId())) {
      throw new IndexSkippedException(
          "lance-core may stem its %s otherwise than the Lance that made it; %s"
              .formatted(field.getLogicalType(), IndexBuilder.USE_ANOTHER));
    }
    return new IndexedColumn(SchemaRecord.newBuilder().addAllFields(path).build(), path);
  }

  public List<String> names() {
    return path.stream().map(FieldRecord::getName).toList();
  }

  /** Whether a row has any number of values, and so of entries in an index. */
  public boolean isList() {
    String type = path.get(path.size() - 1).getLogicalType();
    return type.startsWith("list") || type.startsWith("large_list");
  }
}
