package io.laketender.format.lance.internal.column;

import io.laketender.format.lance.internal.schema.Leaf;
import java.util.List;

/**
 * The layers of a leaf as Arrow and file version 2.0 have them, each with its own slots; and the
 * conversion to and from levels.
 */
public final class Nesting {
  private Nesting() {}

  /**
   * One layer's slots.
   *
   * @param nulls 1 for each null
   * @param offsets of a list, one more integer than it has slots: where each begins in the next
   *     layer
   */
  public record Layer(int slots, Flags nulls, Values offsets) {
    public static Layer of(int slots, Flags nulls) {
      return new Layer(slots, nulls, Values.integers(8));
    }
  }

  /** The slots of one layer. Those under a null struct are null, and a null list has no items. */
  public static Layer assemble(Rows rows, int layer) {
    Leaf leaf = rows.leaf();
    boolean list = leaf.isList(layer);
    int limit = slotLimit(leaf, layer);
    int repeats = leaf.fanOutFrom(layer);
    Flags nulls = new Flags();
    Values offsets = Values.integers(8);
    int slots = 0;
    int items = 0;
    for (int entry = 0; entry < rows.entries(); entry += repeats) {
      int repetition = rows.repetition().get(entry);
      int definition = rows.definition().get(entry);
      if (repetition >= leaf.listsFrom(layer) && definition < limit) {
        boolean empty = list && definition == leaf.emptyLevel(layer);
        nulls.set(slots++, definition >= leaf.nullLevel(layer) && !empty ? 1 : 0);
        if (list) {
          offsets.addInteger(items);
        }
      }
      if (repetition >= leaf.listsFrom(layer + 1) && definition < leaf.nullLevel(layer)) {
        items++;
      }
    }
    offsets.addInteger(items);
    return new Layer(slots, nulls, offsets);
  }

  /**
   * The first definition level at which an enclosing list has no items, so that a layer has no
   * slot.
   */
  private static int slotLimit(Leaf leaf, int layer) {
    for (int above = layer - 1; above >= 0; above--) {
      if (leaf.isList(above)) {
        return leaf.nullLevel(above);
      }
    }
    return Integer.MAX_VALUE;
  }

  /**
   * Appends the rows that {@code layers} describe, {@code values} having a slot for each of the
   * last layer's.
   */
  public static void shred(List<Layer> layers, Values values, Rows out) {
    Shredder shredder = new Shredder(layers, values, out);
    for (int slot = 0; slot < layers.get(0).slots(); slot++) {
      shredder.emit(0, slot, out.leaf().listsFrom(0));
    }
  }

  private record Shredder(List<Layer> layers, Values values, Rows out) {
    void emit(int layer, int slot, int repetition) {
      Leaf leaf = out.leaf();
      if (layers.get(layer).nulls().get(slot) != 0) {
        for (int i = leaf.fanOutFrom(layer); i > 0; i--) {
          out.addEntry(repetition, leaf.nullLevel(layer));
        }
        if (leaf.hasSlot(leaf.nullLevel(layer))) {
          out.values().addBlanks(leaf.fanOutFrom(layer));
        }
      } else if (layer == leaf.layers() - 1) {
        out.addEntry(repetition, 0);
        out.values().append(values, slot, slot + 1);
      } else if (leaf.isList(layer)) {
        emitItems(layer, slot, repetition);
      } else {
        int fanOut = leaf.field(layer).fanOut();
        for (int i = 0; i < fanOut; i++) {
          emit(layer + 1, slot * fanOut + i, repetition);
        }
      }
    }

    private void emitItems(int layer, int slot, int repetition) {
      Values offsets = layers.get(layer).offsets();
      int first = (int) offsets.integer(slot);
      int end = (int) offsets.integer(slot + 1);
      if (first == end) {
        out.addEntry(repetition, out.leaf().emptyLevel(layer));
      }
      for (int item = first; item < end; item++) {
        emit(layer + 1, item, item == first ? repetition : out.leaf().listsFrom(layer + 1));
      }
    }
  }
}
