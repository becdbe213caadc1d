package io.laketender.format.lance.internal.read;

import io.laketender.format.lance.internal.column.Flags;
import io.laketender.format.lance.internal.column.Nesting;
import io.laketender.format.lance.internal.column.RowCursor;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.ArrayList;
import java.util.List;

/**
 * A leaf that is null below the layers that it shares with a relative, and like that relative in
 * them.
 */
final class AbsentLeaf implements RowSource {
  private final Leaf leaf;
  private final Leaf relative;
  private final RowCursor source;
  private final int shared;
  private long rowsLeft;

  AbsentLeaf(Leaf leaf, Leaf relative, RowSource source, long rows) {
    this.leaf = leaf;
    this.relative = relative;
    this.source = new RowCursor(relative, source);
    shared = leaf.sharedLayers(relative);
    rowsLeft = rows;
  }

  @Override
  public boolean next(Rows out) {
    long count = Math.min(rowsLeft, Math.min(1024, RowSource.batchRows(leaf, 4)));
    Rows model = source.take(count * relative.fanOut());
    rowsLeft -= count;
    List<Nesting.Layer> layers = new ArrayList<>();
    for (int layer = 0; layer <= shared; layer++) {
      layers.add(Nesting.assemble(model, layer));
    }
    int slots = layers.remove(shared).slots();
    Flags nulls = new Flags();
    nulls.fill(0, slots, 1);
    layers.add(Nesting.Layer.of(slots, nulls));
    Nesting.shred(layers, new Values(leaf.shape()), out);
    return count > 0;
  }
}
