package io.laketender.format.lance.internal.column;

import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Whole rows of one {@link Leaf}: an entry of two levels for each value, null or empty list, and
 * the values.
 */
public final class Rows {
  private final Leaf leaf;
  private final Values values;
  private final Flags repetition = new Flags();
  private final Flags definition = new Flags();
  private final int batchRows;
  private int entries;

  // With lists, where each row begins among the entries and among the values; found on demand.
  private int[] entryStarts = new int[1];
  private int[] valueStarts = new int[1];
  private int indexedRows;
  private int indexedEntries;

  public Rows(Leaf leaf) {
    this(leaf, Integer.MAX_VALUE);
  }

  /**
   * A batch that sources fill with about {@code batchRows} rows at most, as far as a page can be
   * decoded in parts.
   */
  public Rows(Leaf leaf, int batchRows) {
    this.leaf = leaf;
    this.batchRows = batchRows;
    values = new Values(leaf.shape());
  }

  public Leaf leaf() {
    return leaf;
  }

  public Values values() {
    return values;
  }

  public Flags repetition() {
    return repetition;
  }

  public Flags definition() {
    return definition;
  }

  public int batchRows() {
    return batchRows;
  }

  public boolean isFullBatch() {
    return entries >= batchRows || footprint() >= RowSource.BATCH_BYTES;
  }

  public int entries() {
    return entries;
  }

  public int count() {
    if (!leaf.hasLists()) {
      return entries;
    }
    indexRows();
    return indexedRows;
  }

  /** Adds an entry. The caller adds its value, if it has a slot. */
  public void addEntry(int repetitionLevel, int definitionLevel) {
    repetition.set(entries, repetitionLevel);
    definition.set(entries, definitionLevel);
    entries++;
  }

  /** Counts in entries whose levels are 0, or were set directly. */
  public void addEntries(int count) {
    entries += count;
  }

  /** Adds rows that are null at a layer with no list above it. */
  public void addNulls(int count, int layer) {
    repetition.fill(entries, count, leaf.listsFrom(0));
    definition.fill(entries, count, leaf.nullLevel(layer));
    entries += count;
    if (leaf.hasSlot(leaf.nullLevel(layer))) {
      values.addBlanks(count);
    }
  }

  public void append(Rows source, int fromRow, int toRow) {
    int from = fromRow;
    int to = toRow;
    if (leaf.hasLists()) {
      source.indexRows();
      from = source.entryStarts[fromRow];
      to = source.entryStarts[toRow];
      repetition.copy(entries, source.repetition, from, to);
      values.append(source.values, source.valueStarts[fromRow], source.valueStarts[toRow]);
    } else {
      values.append(source.values, from, to);
    }
    definition.copy(entries, source.definition, from, to);
    entries += to - from;
  }

  /** Drops the rows outside some runs. The leaf must have no lists. */
  public void keep(Runs runs) {
    values.keep(runs);
    definition.keep(runs, 1);
    entries = values.count();
  }

  public boolean hasValidValue() {
    return IntStream.range(0, entries).anyMatch(entry -> definition.get(entry) == 0);
  }

  /** Passes on the slot of each value that is not null. */
  public void forEachValid(IntConsumer action) {
    int slot = 0;
    for (int entry = 0; entry < entries; entry++) {
      if (definition.get(entry) == 0) {
        action.accept(slot);
      }
      slot += leaf.hasSlot(definition.get(entry)) ? 1 : 0;
    }
  }

  /** A copy of some rows. */
  public Rows range(int fromRow, int toRow) {
    Rows copy = new Rows(leaf);
    copy.values.codedWith(values.symbols());
    copy.append(this, fromRow, toRow);
    return copy;
  }

  /** Throws unless the levels call for exactly the values that are here. */
  public void requireConsistent() {
    int rows = count();
    int slots = leaf.hasLists() ? valueStarts[rows] : rows;
    MalformedException.require(slots == values.count(), "a page's levels and values disagree");
  }

  /** The memory in use, roughly. */
  public long footprint() {
    return values.footprint() + repetition.extent() + definition.extent();
  }

  public void clear() {
    values.clear();
    repetition.clear();
    definition.clear();
    entries = 0;
    indexedRows = 0;
    indexedEntries = 0;
    entryStarts[0] = 0;
    valueStarts[0] = 0;
  }

  private void indexRows() {
    int rowLevel = leaf.listsFrom(0);
    for (; indexedEntries < entries; indexedEntries++) {
      if (repetition.get(indexedEntries) == rowLevel) {
        if (++indexedRows == entryStarts.length) {
          entryStarts = Arrays.copyOf(entryStarts, 2 * indexedRows);
          valueStarts = Arrays.copyOf(valueStarts, 2 * indexedRows);
        }
        valueStarts[indexedRows] = valueStarts[indexedRows - 1];
      }
      MalformedException.require(indexedRows > 0, "a page begins in the middle of a row");
      entryStarts[indexedRows] = indexedEntries + 1;
      valueStarts[indexedRows] += leaf.hasSlot(definition.get(indexedEntries)) ? 1 : 0;
    }
  }
}
