package io.laketender.format.lance.internal.schema;

import io.laketender.core.UnsupportedTableException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A field that holds values, with the fields above it. Each is a <em>layer</em>; layer 0 is the
 * top-level field.
 *
 * <p>Nesting is flattened into two levels for each entry. The <em>repetition</em> level counts the
 * lists, from the innermost, that begin anew there. The <em>definition</em> level is 0 for a value,
 * and otherwise names the layer that is null or empty. Here these are numbered from the innermost
 * layer up as if every layer could be both, so that they mean the same in every page.
 */
public final class Leaf {
  private final List<FieldNode> path;
  private final ValueShape shape;
  private final int[] nullLevels;
  private final int[] listsFrom;
  private final int maxLevelWithSlot;

  private Leaf(List<FieldNode> path, ValueShape shape) {
    this.path = List.copyOf(path);
    this.shape = shape;
    nullLevels = new int[path.size()];
    listsFrom = new int[path.size() + 1];
    int level = 1;
    int withSlot = 0;
    for (int layer = path.size() - 1; layer >= 0; layer--) {
      nullLevels[layer] = level;
      listsFrom[layer] = listsFrom[layer + 1] + (isList(layer) ? 1 : 0);
      withSlot = listsFrom[layer] == 0 ? level : withSlot;
      level += isList(layer) ? 2 : 1;
    }
    maxLevelWithSlot = withSlot;
    if (hasLists() && fanOut() > 1) {
      throw new UnsupportedTableException(
          "the field "
              + this
              + " mixes lists with a fixed-size list of structs, which Lance cannot read");
    }
  }

  /** The leaves of a schema, in the order of their columns. */
  public static List<Leaf> allOf(List<FieldNode> roots) {
    List<Leaf> leaves = new ArrayList<>();
    roots.forEach(root -> collect(List.of(root), leaves));
    return leaves;
  }

  private static void collect(List<FieldNode> path, List<Leaf> leaves) {
    FieldNode field = path.get(path.size() - 1);
    if (field.isLeaf()) {
      leaves.add(new Leaf(path, LogicalTypes.shapeOf(field)));
      return;
    }
    for (FieldNode child : field.children()) {
      collect(Stream.concat(path.stream(), Stream.of(child)).toList(), leaves);
    }
  }

  /** This leaf with nothing above it. */
  public Leaf alone() {
    return new Leaf(List.of(field()), shape);
  }

  /** A leaf with nothing above it that holds the length of each list of a layer. */
  public Leaf lengthsOf(int layer) {
    return new Leaf(List.of(field(layer)), ValueShape.fixed(8));
  }

  public ValueShape shape() {
    return shape;
  }

  public int layers() {
    return path.size();
  }

  public FieldNode field(int layer) {
    return path.get(layer);
  }

  /** The field that holds the values. */
  public FieldNode field() {
    return path.get(path.size() - 1);
  }

  public boolean isList(int layer) {
    return layer < path.size() - 1 && path.get(layer).isList();
  }

  public boolean hasLists() {
    return listsFrom[0] > 0;
  }

  /** The lists at or below a layer: the repetition level at which that layer gets a new slot. */
  public int listsFrom(int layer) {
    return listsFrom[layer];
  }

  /**
   * The layers that Lance reads rightly only if each is nullable in all pages of the column or in
   * none: structs above a list, those from a fixed-size list of structs up, and those below a list
   * of wide values.
   */
  public BitSet uniformLayers() {
    boolean wideItems = hasLists() && shape.width() >= ValueShape.WIDE_BYTES;
    BitSet uniform = new BitSet();
    for (int layer = 0; layer < layers(); layer++) {
      uniform.set(
          layer,
          isStructAboveList(layer) || fanOutFrom(layer) > 1 || (wideItems && !isList(layer)));
    }
    return uniform;
  }

  public boolean isStructAboveList(int layer) {
    return !isList(layer) && listsFrom[layer] > 0;
  }

  public int nullLevel(int layer) {
    return nullLevels[layer];
  }

  public int emptyLevel(int layer) {
    return nullLevels[layer] + 1;
  }

  public int maxLevel() {
    return isList(0) ? emptyLevel(0) : nullLevel(0);
  }

  /** Whether an entry takes a slot among the values. Nulls do, but not null or empty lists. */
  public boolean hasSlot(int definition) {
    return definition <= maxLevelWithSlot;
  }

  /**
   * The rows of this leaf's column for each row of the table: more than 1 in fixed-size lists of
   * structs.
   */
  public int fanOut() {
    return fanOutFrom(0);
  }

  /** The rows of this leaf's column for each slot of a layer. */
  public int fanOutFrom(int layer) {
    int fanOut = 1;
    for (int i = layer; i < path.size(); i++) {
      fanOut = Math.multiplyExact(fanOut, path.get(i).fanOut());
    }
    return fanOut;
  }

  /** How many layers, from the top, the two leaves share. */
  public int sharedLayers(Leaf other) {
    int shared = 0;
    while (shared < Math.min(layers(), other.layers())
        && field(shared).id() == other.field(shared).id()) {
      shared++;
    }
    return shared;
  }

  @Override
  public String toString() {
    return path.stream().map(field -> field.record().getName()).collect(Collectors.joining("."));
  }
}
