package io.laketender.format.lance.internal.read;

import static java.util.Objects.requireNonNull;

import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.column.Flags;
import io.laketender.format.lance.internal.column.Nesting;
import io.laketender.format.lance.internal.column.RowCursor;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where one file keeps a leaf.
 *
 * @param lists in file version 2.0, the column of each list above the leaf, by layer
 */
public record StoredLeaf(Leaf leaf, StoredColumn values, Map<Integer, StoredColumn> lists) {
  private static final int NESTED_BATCH = 1024;

  /** Finds a leaf in a file that should have {@code rows} of it, and checks that its columns do. */
  static StoredLeaf of(Leaf leaf, OpenFile file, Map<Integer, Integer> columnByField, long rows) {
    Map<Integer, StoredColumn> lists = new HashMap<>();
    long expected = rows * leaf.fanOut();
    for (int layer = 0; !file.version().isStructural() && layer < leaf.layers(); layer++) {
      if (leaf.isList(layer)) {
        StoredColumn list =
            StoredColumn.of(file, columnByField.getOrDefault(leaf.field(layer).id(), -1));
        list.requireRows(expected, leaf);
        expected =
            list.pages().stream()
                .mapToLong(page -> page.arrayEncoding().getListEnds().getItems())
                .sum();
        lists.put(layer, list);
      }
    }
    StoredColumn values = StoredColumn.of(file, columnByField.getOrDefault(leaf.field().id(), -1));
    values.requireRows(expected, leaf);
    return new StoredLeaf(leaf, values, lists);
  }

  public OpenFile file() {
    return values.file();
  }

  /** Whether each page holds whole rows of the table, so that pages can be treated one by one. */
  public boolean isPaged() {
    return lists.isEmpty();
  }

  RowSource read() {
    if (isPaged()) {
      return values.read(leaf);
    }
    Map<Integer, RowCursor> cursors = new HashMap<>();
    lists.forEach((layer, column) -> cursors.put(layer, cursor(column, leaf.lengthsOf(layer))));
    RowCursor items = cursor(values, leaf.alone());
    long rows = requireNonNull(lists.get(Collections.min(lists.keySet()))).rows();
    return RowSource.inBatches(
        rows,
        NESTED_BATCH,
        (first, count, out) -> file().reading(() -> nest(cursors, items, count, out)));
  }

  private Rows nest(Map<Integer, RowCursor> lengths, RowCursor items, int rows, Rows out) {
    List<Nesting.Layer> layers = new ArrayList<>();
    int slots = rows;
    for (int layer = 0; layer < leaf.layers() - 1; layer++) {
      RowCursor list = lengths.get(layer);
      if (list == null) {
        layers.add(Nesting.Layer.of(slots, new Flags()));
        continue;
      }
      Rows taken = list.take(slots);
      Values offsets = Values.integers(8);
      offsets.addInteger(0);
      for (int i = 0; i < slots; i++) {
        offsets.addInteger(offsets.integer(i) + taken.values().integer(i));
      }
      layers.add(new Nesting.Layer(slots, taken.definition(), offsets));
      slots = MalformedException.size(offsets.integer(slots));
    }
    Rows taken = items.take(slots);
    layers.add(Nesting.Layer.of(slots, taken.definition()));
    Nesting.shred(layers, taken.values(), out);
    return out;
  }

  private static RowCursor cursor(StoredColumn column, Leaf flat) {
    return new RowCursor(flat, column.read(flat));
  }
}
