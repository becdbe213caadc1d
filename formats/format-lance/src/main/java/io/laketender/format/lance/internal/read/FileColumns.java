package io.laketender.format.lance.internal.read;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.schema.FieldNode;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Where the table's leaves are in the files of one layout, by field id and never by name or
 * position.
 */
final class FileColumns {
  private final Map<Integer, Integer> columnByField = new HashMap<>();

  /** What the file says of each column. Its own field ids need not be the table's. */
  private final List<FieldNode> storedColumns = new ArrayList<>();

  private final Set<Leaf> storedOtherwise = new HashSet<>();

  FileColumns(DataFile entry, OpenFile file, List<Leaf> leaves) {
    for (int i = 0; i < entry.fieldIds().size(); i++) {
      if (entry.columnIndices().get(i) >= 0) {
        columnByField.put(entry.fieldIds().get(i), entry.columnIndices().get(i));
      }
    }
    SchemaRecord stored = file.summary().getSchema();
    // The members of a second-format blob have no ids, and no columns either.
    List<FieldRecord> fields =
        stored.getFieldsList().stream().filter(field -> field.getId() >= 0).toList();
    file.reading(
            () -> FieldNode.treeOf(stored.toBuilder().clearFields().addAllFields(fields).build()))
        .forEach(field -> addColumns(field, file.version().isStructural()));
    leaves.stream().filter(leaf -> !isStoredAsDescribed(leaf)).forEach(storedOtherwise::add);
  }

  /** The leaf, if this file has it, after checking that it has {@code rows} of it. */
  Optional<StoredLeaf> find(Leaf leaf, OpenFile file, long rows) {
    if (storedOtherwise.contains(leaf)) {
      throw new UnsupportedTableException(
          file.location() + " stores " + leaf + " otherwise than the table's schema describes it");
    }
    return columnByField.containsKey(leaf.field().id())
        ? Optional.of(StoredLeaf.of(leaf, file, columnByField, rows))
        : Optional.empty();
  }

  /**
   * Metadata can be edited after a file is written. Bytes read as another type, or missed as
   * absent, would be wrong rows.
   */
  private boolean isStoredAsDescribed(Leaf leaf) {
    return IntStream.range(0, leaf.layers())
        .mapToObj(leaf::field)
        .allMatch(this::isStoredAsDescribed);
  }

  private boolean isStoredAsDescribed(FieldNode field) {
    Integer column = columnByField.get(field.id());
    if (column == null) {
      return !field.isLeaf()
          || field.withDescendants().noneMatch(below -> columnByField.containsKey(below.id()));
    }
    return column < storedColumns.size() && alike(field, storedColumns.get(column));
  }

  private void addColumns(FieldNode field, boolean leavesOnly) {
    if (field.isLeaf() || !leavesOnly) {
      storedColumns.add(field);
    }
    if (!field.isLeaf()) {
      field.children().forEach(child -> addColumns(child, leavesOnly));
    }
  }

  private static boolean alike(FieldNode field, FieldNode stored) {
    if (field.isBlob() || stored.isBlob()) {
      return field.isBlob() && stored.isBlob();
    }
    return stored.logicalType().equals(field.logicalType())
        && stored.isPacked() == field.isPacked()
        && (!field.isPacked() || members(stored).equals(members(field)));
  }

  /** Each member's type by its id, counted from that of the struct. */
  private static List<Map.Entry<Integer, String>> members(FieldNode struct) {
    return struct.children().stream()
        .map(member -> Map.entry(member.id() - struct.id(), member.logicalType()))
        .toList();
  }
}
