package io.laketender.format.lance.internal.rewrite;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.codec.Dictionary;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.read.Selection;
import io.laketender.format.lance.internal.schema.Leaf;

/**
 * Stops a rewrite that would put more distinct values in one file than a dictionary type's keys can
 * number. Lance could not read that file.
 */
final class DictionaryKeyLimit implements Selection.RunConsumer {
  private final Leaf leaf;
  private final Selection.RunConsumer next;
  private final Dictionary seen;

  DictionaryKeyLimit(Leaf leaf, Selection.RunConsumer next) {
    this.leaf = leaf;
    this.next = next;
    seen = new Dictionary(leaf.shape());
  }

  @Override
  public void accept(Rows batch, int fromRow, int toRow) {
    Rows run = batch.range(fromRow, toRow);
    run.forEachValid(slot -> seen.keyOf(run.values(), slot));
    // One key is left for null, which file version 2.0 keeps in the dictionary.
    if (seen.entries().count() >= leaf.shape().keyCapacity()) {
      throw new UnsupportedTableException(
          "merging would give "
              + leaf
              + " more distinct values than its dictionary keys can number; cast it to a wider key"
              + " type");
    }
    next.accept(batch, fromRow, toRow);
  }
}
