package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.proto.LayerKind;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A page numbers only the definition levels that it uses. This maps them to and from the {@link
 * Leaf}'s.
 *
 * @see <a
 *     href="https://lance.org/format/file/encoding/#repetition-and-definition-levels">Levels</a>
 */
final class PageLevels {
  private final Leaf leaf;
  private final List<LayerKind> kinds;
  private final int[] toLeaf;
  private final int[] toPage;
  private int maxLevel;

  PageLevels(Leaf leaf, List<LayerKind> kinds) {
    MalformedException.require(
        kinds.size() == leaf.layers(), "a page is nested otherwise than its field");
    this.leaf = leaf;
    this.kinds = kinds;
    toLeaf = new int[leaf.maxLevel() + 1];
    toPage = new int[leaf.maxLevel() + 1];
    for (int layer = leaf.layers() - 1; layer >= 0; layer--) {
      LayerKind kind = kind(layer);
      boolean emptyable =
          kind == LayerKind.EMPTYABLE_LIST || kind == LayerKind.NULLABLE_EMPTYABLE_LIST;
      MalformedException.require(
          kind == kindOf(leaf.isList(layer), isNullable(layer), emptyable),
          "a page is nested otherwise than its field");
      if (isNullable(layer)) {
        use(leaf.nullLevel(layer));
      }
      if (emptyable) {
        use(leaf.emptyLevel(layer));
      }
    }
  }

  /**
   * The levels for a page of these rows, with the {@code nullableLayers} nullable even if no row
   * needs that.
   */
  static PageLevels choose(Rows rows, BitSet nullableLayers) {
    Leaf leaf = rows.leaf();
    boolean[] used = usedLevels(rows);
    boolean hasLevels =
        needsDefinitionLevels(leaf) || !nullableLayers.isEmpty() || rows.definition().any();
    List<LayerKind> kinds = new ArrayList<>();
    for (int layer = leaf.layers() - 1; layer >= 0; layer--) {
      boolean list = leaf.isList(layer);
      boolean nullable = used[leaf.nullLevel(layer)] || nullableLayers.get(layer);
      // Lance miscounts the layers above an all-valid list, so beside other levels no list is
      // called that.
      boolean emptyable = list && (used[leaf.emptyLevel(layer)] || (hasLevels && !nullable));
      kinds.add(kindOf(list, nullable, emptyable));
    }
    return new PageLevels(leaf, kinds);
  }

  private static boolean[] usedLevels(Rows rows) {
    Leaf leaf = rows.leaf();
    boolean[] used = new boolean[leaf.maxLevel() + 1];
    for (int entry = 0; entry < rows.definition().extent(); entry++) {
      used[rows.definition().get(entry)] = true;
    }
    // As Lance does, a null struct counts as null members: its reader refuses a null in a required
    // member unless the struct right above is null too.
    for (int layer = 1; layer < leaf.layers(); layer++) {
      used[leaf.nullLevel(layer)] |=
          !leaf.isList(layer - 1) && !leaf.isList(layer) && used[leaf.nullLevel(layer - 1)];
    }
    return used;
  }

  /**
   * Lance 7 miscounts lists of lists in a page without definition levels, if a read comes to it
   * from the page before.
   */
  static boolean needsDefinitionLevels(Leaf leaf) {
    return leaf.listsFrom(0) > 1;
  }

  /**
   * The layers that a full-zip page of fixed-size values has to declare nullable. Below a list,
   * Lance counts such a page's rows instead of its items when it fills in an all-valid layer to
   * match another page's nulls. A layer that is the same throughout the column never needs that.
   */
  static BitSet nullableWhenZipped(Leaf leaf) {
    BitSet layers = new BitSet();
    for (int layer = 0; layer < leaf.layers(); layer++) {
      layers.set(layer, leaf.hasLists() && leaf.listsFrom(layer) == 0);
    }
    layers.andNot(leaf.uniformLayers());
    return layers;
  }

  List<LayerKind> kinds() {
    return kinds;
  }

  boolean isNullable(int layer) {
    LayerKind kind = kind(layer);
    return kind == LayerKind.NULLABLE_ITEM
        || kind == LayerKind.NULLABLE_LIST
        || kind == LayerKind.NULLABLE_EMPTYABLE_LIST;
  }

  /** The highest definition level in the page; 0 if it needs none. */
  int maxLevel() {
    return maxLevel;
  }

  int stored(int leafLevel) {
    return toPage[leafLevel];
  }

  /** Adds an entry from its stored levels, and returns the leaf's definition level. */
  int addEntry(long repetition, long definition, Rows out) {
    MalformedException.require(
        repetition <= leaf.listsFrom(0) && definition <= maxLevel, "a level is out of range");
    out.addEntry((int) repetition, toLeaf[(int) definition]);
    return toLeaf[(int) definition];
  }

  /** Adds entries from stored levels, of which either kind may be absent. */
  void addEntries(Values repetition, Values definition, Rows out) {
    int count = Math.max(repetition.count(), definition.count());
    MalformedException.require(
        Math.min(repetition.count(), definition.count()) % Math.max(1, count) == 0,
        "a page's levels differ in number");
    for (int i = 0; i < count; i++) {
      addEntry(
          repetition.count() == 0 ? 0 : repetition.integer(i),
          definition.count() == 0 ? 0 : definition.integer(i),
          out);
    }
  }

  /** The repetition levels as 16-bit integers; none if the leaf has no list. */
  Values repetitionOf(Rows rows) {
    Values levels = Values.integers(2);
    for (int entry = 0; leaf.hasLists() && entry < rows.entries(); entry++) {
      levels.addInteger(rows.repetition().get(entry));
    }
    return levels;
  }

  /** The definition levels as 16-bit integers; none if the page needs none. */
  Values definitionOf(Rows rows) {
    Values levels = Values.integers(2);
    for (int entry = 0; maxLevel > 0 && entry < rows.entries(); entry++) {
      levels.addInteger(stored(rows.definition().get(entry)));
    }
    return levels;
  }

  private LayerKind kind(int layer) {
    return kinds.get(leaf.layers() - 1 - layer);
  }

  private void use(int leafLevel) {
    toLeaf[++maxLevel] = leafLevel;
    toPage[leafLevel] = maxLevel;
  }

  private static LayerKind kindOf(boolean list, boolean nullable, boolean emptyable) {
    if (!list) {
      return nullable ? LayerKind.NULLABLE_ITEM : LayerKind.VALID_ITEM;
    }
    if (nullable) {
      return emptyable ? LayerKind.NULLABLE_EMPTYABLE_LIST : LayerKind.NULLABLE_LIST;
    }
    return emptyable ? LayerKind.EMPTYABLE_LIST : LayerKind.VALID_LIST;
  }
}
