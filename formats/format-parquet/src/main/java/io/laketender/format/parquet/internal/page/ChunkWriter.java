package io.laketender.format.parquet.internal.page;

import java.util.Objects;
import java.util.Set;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Collects entries and encodes them as one chunk, with a dictionary for all of it or for none. */
public final class ChunkWriter {
  /**
   * How to encode a chunk.
   *
   * @param dictionaryLimit the most distinct values in the first page for which a dictionary is
   *     kept
   * @param compact whether values without a dictionary take the encodings of Parquet version 2
   */
  public record Style(Compression compression, int dictionaryLimit, boolean compact) {}

  private static final int PAGE_BYTES = 1 << 20;
  private static final int PAGE_ENTRIES = 1 << 18;

  /** If so many differ, a column that was too varied for a dictionary is taken to be so still. */
  private static final int TELLING_VALUES = 1 << 10;

  private final Leaf leaf;
  private final boolean compact;
  private final PageWriter pages;
  private final Buffer page;
  private final Buffer plain;
  private final IntList repetitions = new IntList();
  private final IntList definitions = new IntList();
  private final IntList numbers = new IntList();
  private final Summary summary;
  private final Set<Leaf> variedColumns;
  private boolean wasVaried;
  private int valueCount;
  private int dictionaryLimit;

  /** Null once the values have gone to {@link #plain}. */
  private @Nullable Dictionary dictionary;

  /**
   * Starts a chunk in the scratch's output.
   *
   * @param file if given, pages go to it as soon as they can, and nothing else may until {@link
   *     #finish}
   */
  public ChunkWriter(Leaf leaf, Style style, Scratch scratch, @Nullable ParquetWriter file) {
    this.leaf = leaf;
    compact = style.compact();
    pages = new PageWriter(leaf, style.compression(), scratch, file);
    page = scratch.page;
    plain = scratch.values.clear();
    summary = new Summary(leaf);
    dictionaryLimit = style.dictionaryLimit();
    variedColumns = scratch.variedColumns;
    wasVaried = variedColumns.remove(leaf) && dictionaryLimit < Integer.MAX_VALUE;
    dictionary = dictionaryLimit > 0 && leaf.type() != Type.BOOLEAN ? new Dictionary() : null;
  }

  public ChunkWriter append(Page source) {
    append(source, 0, source.entries, 0, source.valueCount());
    return this;
  }

  void append(Page source, int fromEntry, int toEntry, int fromValue, int toValue) {
    boolean full = plain.size() >= PAGE_BYTES || definitions.size() >= PAGE_ENTRIES;
    int cut = full ? source.nextRowStart(fromEntry, toEntry) : toEntry;
    if (cut == toEntry) {
      add(source, fromEntry, toEntry, fromValue, toValue);
    } else {
      int valueCut =
          fromValue + Page.count(source.definitions, leaf.maxDefinition(), fromEntry, cut);
      add(source, fromEntry, cut, fromValue, valueCut);
      endPage();
      add(source, cut, toEntry, valueCut, toValue);
    }
  }

  public OutputChunk finish() {
    endPage();
    if (dictionary != null) {
      summary.include(dictionary.plain());
    }
    return pages.finish(dictionary, summary);
  }

  private void add(Page source, int fromEntry, int toEntry, int fromValue, int toValue) {
    repetitions.addAll(source.repetitions, fromEntry, toEntry, 0);
    definitions.addAll(source.definitions, fromEntry, toEntry, leaf.maxDefinition());
    valueCount += toValue - fromValue;
    int next = dictionary == null ? fromValue : number(dictionary, source, fromValue, toValue);
    if (source.indices == null) {
      copy(source.values, next, toValue);
    } else {
      for (; next < toValue; next++) {
        int position = source.position(next);
        copy(source.values, position, position + 1);
      }
    }
  }

  /** Numbers values until the dictionary overflows, and returns the first that was not taken. */
  private int number(Dictionary known, Page source, int from, int to) {
    int next = to;
    if (source.indices == null) {
      for (next = from; next < to && !isOutgrown(known); next++) {
        numbers.add(known.numberOf(source.values, next));
      }
    } else if (!source.isConstant()) {
      known.translate(source.values, source.indices, from, to, numbers);
    } else if (from < to) {
      numbers.addAll(null, from, to, known.numberOf(source.values, 0));
    }
    if (isOutgrown(known)) {
      for (int position = 0; position < numbers.size(); position++) {
        known.appendTo(plain, numbers.get(position));
      }

      dictionary = null;
      variedColumns.add(leaf);
    }
    return next;
  }

  private boolean isOutgrown(Dictionary known) {
    return known.size() > dictionaryLimit
        || (wasVaried && known.size() >= TELLING_VALUES && known.size() == numbers.size());
  }

  private void copy(Values values, int from, int to) {
    Objects.checkFromToIndex(from, to, values.count());
    int start = values.offset(from);
    plain.write(values.bytes(), start, values.offset(to) - start);
  }

  private void endPage() {
    page.clear();
    writeLevels(repetitions, leaf.maxRepetition());
    writeLevels(definitions, leaf.maxDefinition());
    if (dictionary == null) {
      endPlainPage();
    } else {
      endIndexPage(dictionary);
    }
    summary.count(definitions.size(), valueCount);
    repetitions.clear();
    definitions.clear();
    valueCount = 0;
  }

  private void endPlainPage() {
    Encoding encoding =
        compact && valueCount > 0 ? ValueEncodings.compact(leaf.type()) : Encoding.PLAIN;
    ValueEncodings.encode(encoding, plain, valueCount, leaf, page);
    summary.include(plain);
    pages.write(page, definitions.size(), encoding);
    plain.clear();
  }

  private void endIndexPage(Dictionary known) {
    if (valueCount > 0) {
      int bitWidth = Math.max(1, HybridRuns.bitWidth(known.size() - 1));
      page.write(bitWidth);
      numbers.encode(bitWidth, page);
    }
    pages.hold(page, definitions.size(), valueCount > 0 ? Encoding.RLE_DICTIONARY : Encoding.PLAIN);
    numbers.clear();
    dictionaryLimit = Integer.MAX_VALUE;
    wasVaried = false;
  }

  private void writeLevels(IntList levels, int max) {
    if (max > 0) {
      int start = page.size();
      page.writeInt(0);
      levels.encode(HybridRuns.bitWidth(max), page);
      Buffer.INTS.set(page.array(), start, page.size() - start - Integer.BYTES);
    }
  }
}
