package io.laketender.format.lance.internal.write;

import static java.util.Objects.requireNonNull;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.array.ArrayEncoder;
import io.laketender.format.lance.internal.column.Nesting;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.file.FileAssembler;
import io.laketender.format.lance.internal.file.StoredPage;
import io.laketender.format.lance.internal.read.StoredLeaf;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.structural.BlobPages;
import java.util.Map;
import java.util.TreeMap;

/**
 * A leaf of file version 2.0. The first leaf below a list or a struct also writes that field's
 * column.
 */
final class ArrayLeafWriter implements LeafWriter {
  private final Leaf leaf;
  private final Leaf alone;
  private final FileAssembler file;
  private final Map<Integer, Integer> columnByField;
  private final int firstOwnLayer;
  private final Map<Integer, ColumnWriter> lists = new TreeMap<>();
  private final ColumnWriter values;
  private final Rows staged;

  ArrayLeafWriter(
      Leaf leaf,
      int firstOwnLayer,
      FileAssembler file,
      Map<Integer, Integer> columnByField,
      PageLimit pageLimit) {

    this.leaf = leaf;
    this.file = file;
    this.columnByField = columnByField;
    this.firstOwnLayer = firstOwnLayer;
    alone = leaf.alone();
    staged = new Rows(leaf);
    values =
        new ColumnWriter(
            file,
            columnOf(leaf, leaf.layers() - 1, columnByField),
            alone,
            () ->
                leaf.field().isBlob()
                    ? BlobPages.flatEncoder(ArrayEncoder::encodeValues)
                    : ArrayEncoder::encodeValues,
            pageLimit);
    if (leaf.field().isBlob()) {
      file.markAsBlobs(columnOf(leaf, leaf.layers() - 1, columnByField));
    }
    for (int layer = firstOwnLayer; layer < leaf.layers(); layer++) {
      if (leaf.isList(layer)) {
        lists.put(
            layer,
            new ColumnWriter(
                file,
                columnOf(leaf, layer, columnByField),
                leaf.lengthsOf(layer),
                () -> ArrayEncoder::encodeLists,
                pageLimit));
      }
    }
  }

  @Override
  public void append(Rows rows, int fromRow, int toRow) {
    if (leaf.layers() == 1) {
      values.append(rows, fromRow, toRow);
      return;
    }
    staged.append(rows, fromRow, toRow);
    if (staged.footprint() >= RowSource.BATCH_BYTES) {
      splitStaged();
    }
  }

  @Override
  public void copy(StoredPage page) {
    splitStaged();
    values.copy(page);
  }

  @Override
  public void copy(StoredLeaf source) {
    splitStaged();
    lists.forEach(
        (layer, list) -> requireNonNull(source.lists().get(layer)).pages().forEach(list::copy));
    LeafWriter.super.copy(source);
  }

  @Override
  public void flush() {
    splitStaged();
    lists.values().forEach(ColumnWriter::flush);
    values.flush();
  }

  /** A struct's column is a single page, however many its members have. */
  @Override
  public void finish() {
    flush();
    long slots = values.rowsWritten();
    for (int layer = leaf.layers() - 2; layer >= firstOwnLayer; layer--) {
      ColumnWriter list = lists.get(layer);
      if (list != null) {
        slots = list.rowsWritten();
      } else {
        file.add(columnOf(leaf, layer, columnByField), ArrayEncoder.structHeader(slots));
      }
    }
  }

  private void splitStaged() {
    for (int layer = 0; layer < leaf.layers() - 1; layer++) {
      Nesting.Layer slots = Nesting.assemble(staged, layer);
      ColumnWriter list = lists.get(layer);
      if (list != null) {
        list.append(lengths(layer, slots), 0, slots.slots());
      } else if (!leaf.isList(layer) && slots.nulls().any()) {
        throw new UnsupportedTableException(
            "file version 2.0 cannot hold the null structs above " + leaf + "; use 2.1 or later");
      }
    }
    Rows items = flat(alone, Nesting.assemble(staged, leaf.layers() - 1));
    items.values().append(staged.values(), 0, staged.values().count());
    values.append(items, 0, items.count());
    staged.clear();
  }

  private Rows lengths(int layer, Nesting.Layer slots) {
    Rows lengths = flat(leaf.lengthsOf(layer), slots);
    for (int i = 0; i < slots.slots(); i++) {
      lengths.values().addInteger(slots.offsets().integer(i + 1) - slots.offsets().integer(i));
    }
    return lengths;
  }

  private static Rows flat(Leaf flatLeaf, Nesting.Layer slots) {
    Rows rows = new Rows(flatLeaf);
    for (int i = 0; i < slots.slots(); i++) {
      rows.addEntry(0, slots.nulls().get(i));
    }
    return rows;
  }

  private static int columnOf(Leaf leaf, int layer, Map<Integer, Integer> columnByField) {
    return requireNonNull(columnByField.get(leaf.field(layer).id()));
  }
}
