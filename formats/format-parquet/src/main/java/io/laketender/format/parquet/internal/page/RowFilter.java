package io.laketender.format.parquet.internal.page;

import java.util.BitSet;
import java.util.function.Consumer;

/** Passes some of a chunk's rows on to a writer, in runs. */
public final class RowFilter implements Consumer<Page> {
  private final Leaf leaf;
  private final BitSet keptRows;
  private final ChunkWriter writer;
  private int rowsStarted;

  public RowFilter(Leaf leaf, BitSet keptRows, ChunkWriter writer) {
    this.leaf = leaf;
    this.keptRows = keptRows;
    this.writer = writer;
  }

  @Override
  public void accept(Page page) {
    BitSet kept = keptEntries(page);
    if (page.isDense() && kept.cardinality() < page.entries) {
      writer.append(page.keeping(kept));
      return;
    }
    int entry = 0;
    int value = 0;
    for (int from = kept.nextSetBit(0); from >= 0; from = kept.nextSetBit(entry)) {
      value += Page.count(page.definitions, leaf.maxDefinition(), entry, from);
      entry = kept.nextClearBit(from);
      int values = Page.count(page.definitions, leaf.maxDefinition(), from, entry);
      writer.append(page, from, entry, value, value + values);
      value += values;
    }
  }

  /** A page may begin in the middle of a row. */
  private BitSet keptEntries(Page page) {
    if (page.repetitions == null) {
      rowsStarted += page.entries;
      return keptRows.get(rowsStarted - page.entries, rowsStarted);
    }
    BitSet kept = new BitSet(page.entries);
    for (int entry = 0; entry < page.entries; entry++) {
      rowsStarted += page.repetitions[entry] == 0 ? 1 : 0;
      if (keptRows.get(rowsStarted - 1)) {
        kept.set(entry);
      }
    }
    return kept;
  }
}
