package io.laketender.format.lance.internal.write;

import static java.util.Objects.requireNonNull;

import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.format.lance.internal.blob.BlobRef;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.Nesting;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.file.StoredPage;
import io.laketender.format.lance.internal.legacy.LegacyFile;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.proto.LegacyMetadata;
import io.laketender.format.lance.internal.schema.FieldNode;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes a file of version 0.1. It has no statistics, which readers use to skip groups but do not
 * need.
 */
public final class NewLegacyFile implements OutputFile {
  private final Location location;
  private final ObjectWriter out;
  private final int groupRows;
  private final Map<Leaf, LeafWriter> writers = new HashMap<>();

  /** The page table's entries so far, by field id. */
  private final TreeMap<Integer, Sink> pages = new TreeMap<>();

  private long size;

  public NewLegacyFile(ObjectStore store, Location location, TableSchema schema, int groupRows) {
    schema.requireFits(FileVersion.V0_1);
    this.location = location;
    this.groupRows = groupRows;
    schema.record().getFieldsList().forEach(field -> pages.put(field.getId(), new Sink()));
    List<Leaf> leaves = schema.leaves();
    for (int i = 0; i < leaves.size(); i++) {
      writers.put(
          leaves.get(i),
          new GroupWriter(
              leaves.get(i), i == 0 ? 0 : leaves.get(i).sharedLayers(leaves.get(i - 1))));
    }
    out = store.create(location);
  }

  @Override
  public LeafWriter writer(Leaf leaf) {
    return requireNonNull(writers.get(leaf));
  }

  @Override
  public BlobRef copyBlob(OpenFile source, BlobRef blob) {
    throw new IllegalStateException("file version 0.1 has no blobs");
  }

  @Override
  public synchronized long size() {
    return size;
  }

  @Override
  public synchronized WrittenFile finish(long rows) {
    LegacyMetadata.Builder metadata = LegacyMetadata.newBuilder().setPageTablePosition(size);
    for (long start = 0; start < rows; start += groupRows) {
      metadata.addGroupStarts(Math.toIntExact(start));
    }
    long tableRow = (long) metadata.getGroupStartsCount() * LegacyFile.TABLE_ENTRY;
    byte[] stored = metadata.addGroupStarts(Math.toIntExact(rows)).build().toByteArray();
    Sink tail = new Sink();
    for (int id = pages.firstKey(); id <= pages.lastKey(); id++) {
      Slice entries = pages.getOrDefault(id, new Sink()).slice();
      tail.write(entries);
      tail.fill(tableRow - entries.remaining(), 0);
    }
    long metadataPosition = size + tail.size();
    tail.writeInteger(4, stored.length);
    tail.write(Slice.of(stored));
    tail.writeInteger(8, metadataPosition);
    tail.writeInteger(8, LegacyFile.FOOTER_END);
    write(tail.slice());
    out.finish();
    return new WrittenFile(
        new DataFile(location, size, FileVersion.V0_1, List.copyOf(pages.keySet()), List.of()),
        rows,
        List.of());
  }

  @Override
  public void close() {
    out.close();
  }

  private synchronized void addPage(FieldNode field, Slice content, int length) {
    Sink entries = requireNonNull(pages.get(field.id()));
    entries.writeInteger(8, size);
    entries.writeInteger(8, length);
    write(content);
  }

  private synchronized void addStrings(FieldNode field, Values values) {
    Sink positions = new Sink();
    for (int i = 0; i <= values.count(); i++) {
      positions.writeInteger(8, size + values.start(i));
    }
    write(values.data().slice());
    addPage(field, positions.slice(), values.count());
  }

  private void write(Slice content) {
    out.write(content.asBuffer());
    size += content.remaining();
  }

  /** Every leaf cuts at the same rows, so the groups line up wherever their pages land. */
  private final class GroupWriter implements LeafWriter {
    private final Rows group;
    private final int firstOwnLayer;

    GroupWriter(Leaf leaf, int firstOwnLayer) {
      this.firstOwnLayer = firstOwnLayer;
      group = new Rows(leaf);
    }

    @Override
    public void append(Rows rows, int fromRow, int toRow) {
      for (int from = fromRow; from < toRow; ) {
        int to = from + Math.min(toRow - from, groupRows - group.count());
        group.append(rows, from, to);
        from = to;
        if (group.count() == groupRows) {
          finish();
        }
      }
    }

    @Override
    public void copy(StoredPage page) {
      throw new IllegalStateException("pages of file version 0.1 are never copied");
    }

    /** Only the last group may be short. */
    @Override
    public void flush() {}

    @Override
    public void finish() {
      if (group.count() == 0) {
        return;
      }
      Leaf leaf = group.leaf();
      requireOnlyNullStrings(leaf);
      for (int layer = firstOwnLayer; layer < leaf.layers(); layer++) {
        if (leaf.isList(layer)) {
          Values offsets =
              Nesting.assemble(group, layer).offsets().resized(leaf.field(layer).offsetBytes());
          addPage(leaf.field(layer), offsets.data().slice(), offsets.count());
        }
      }
      Values values = group.values();
      if (leaf.shape().isVariable()) {
        addStrings(leaf.field(), values);
      } else {
        addPage(leaf.field(), values.stored(0, values.count()), values.count());
      }
      group.clear();
    }

    private void requireOnlyNullStrings(Leaf leaf) {
      boolean valuesMayBeNull =
          leaf.shape().isVariable() || leaf.shape().kind() == ValueShape.Kind.NULL;
      for (int layer = 0; layer < leaf.layers() - (valuesMayBeNull ? 1 : 0); layer++) {
        if (group.definition().any() && Nesting.assemble(group, layer).nulls().any()) {
          throw new UnsupportedTableException("file version 0.1 cannot hold the nulls of " + leaf);
        }
      }
    }
  }
}
