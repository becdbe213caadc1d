package io.laketender.format.lance.internal.read;

import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.DataFile;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.schema.FieldNode;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.proto.FieldRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Finds the table's leaves in one data file, by field id and never by name or position. */
final class LeafFinder {
  private final OpenFile file;
  private final Map<Integer, Integer> columnByField = new HashMap<>();
  private final Map<Integer, FieldRecord> storedFields = new HashMap<>();

  LeafFinder(DataFile entry, ObjectStore store) {
    file = OpenFile.open(store, entry.location(), entry.size());
    if (entry.fieldIds().size() != entry.columnIndices().size()
        || entry.version() != file.version()) {
      throw new DamagedFileException(
          entry.location(), "the table records other columns or another version for it");
    }
    for (int i = 0; i < entry.fieldIds().size(); i++) {
      if (entry.columnIndices().get(i) >= 0) {
        columnByField.put(entry.fieldIds().get(i), entry.columnIndices().get(i));
      }
    }
    file.summary()
        .getSchema()
        .getFieldsList()
        .forEach(field -> storedFields.put(field.getId(), field));
  }

  /** The leaf, if this file has it, after checking that it has {@code rows} of it. */
  Optional<StoredLeaf> find(Leaf leaf, long rows) {
    requireSameStorage(leaf);
    return columnByField.containsKey(leaf.field().id())
        ? Optional.of(StoredLeaf.of(leaf, file, columnByField, rows))
        : Optional.empty();
  }

  /**
   * Metadata can be edited after a file is written. Bytes read as another type, or missed as
   * absent, would be wrong rows.
   */
  private void requireSameStorage(Leaf leaf) {
    for (int layer = 0; layer < leaf.layers(); layer++) {
      FieldNode field = leaf.field(layer);
      FieldRecord stored = storedFields.get(field.id());
      boolean here =
          field.withDescendants().anyMatch(below -> columnByField.containsKey(below.id()));
      if (here && stored != null && !storedAlike(field, stored)) {
        throw new UnsupportedTableException(
            file.location()
                + " stores "
                + leaf
                + " otherwise than the table's schema describes it");
      }
    }
  }

  private boolean storedAlike(FieldNode field, FieldRecord stored) {
    if (field.isBlob() || FieldNode.isBlob(stored)) {
      return field.isBlob() && FieldNode.isBlob(stored);
    }
    if (!stored.getLogicalType().equals(field.logicalType())
        || FieldNode.isPacked(stored) != field.isPacked()) {
      return false;
    }
    return !field.isPacked()
        || file.summary().getSchema().getFieldsList().stream()
            .filter(member -> member.getParentId() == field.id())
            .map(FieldRecord::getId)
            .toList()
            .equals(field.children().stream().map(FieldNode::id).toList());
  }
}
