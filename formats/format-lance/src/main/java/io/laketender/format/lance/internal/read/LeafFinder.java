package io.laketender.format.lance.internal.read;

import com.google.protobuf.ByteString;
import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Opens data files and finds a table's leaves in them. Neighbouring files mostly share a layout,
 * which is worked out once. Thread-safe.
 */
final class LeafFinder {
  private final List<Leaf> leaves;
  private final ObjectStore store;
  private volatile @Nullable Layout last;

  /** An open file, and where its leaves are. */
  record Found(OpenFile file, FileColumns columns) {
    Optional<StoredLeaf> find(Leaf leaf, long rows) {
      return columns.find(leaf, file, rows);
    }
  }

  private record Layout(DataFile entry, ByteString schema, FileColumns columns) {
    boolean fits(DataFile other, ByteString otherSchema) {
      return entry.version() == other.version()
          && entry.fieldIds().equals(other.fieldIds())
          && entry.columnIndices().equals(other.columnIndices())
          && schema.equals(otherSchema);
    }
  }

  LeafFinder(List<Leaf> leaves, ObjectStore store) {
    this.leaves = leaves;
    this.store = store;
  }

  List<Leaf> leaves() {
    return leaves;
  }

  ObjectStore store() {
    return store;
  }

  Found open(DataFile entry) {
    OpenFile file = OpenFile.open(store, entry.location(), entry.size());
    if (entry.fieldIds().size() != entry.columnIndices().size()
        || entry.version() != file.version()) {
      throw new DamagedFileException(
          entry.location(), "the table records other columns or another version for it");
    }
    ByteString schema = file.skimmed().getSchema();
    Layout layout = last;
    if (layout == null || !layout.fits(entry, schema)) {
      layout = new Layout(entry, schema, new FileColumns(entry, file, leaves));
      last = layout;
    }
    return new Found(file, layout.columns());
  }
}
