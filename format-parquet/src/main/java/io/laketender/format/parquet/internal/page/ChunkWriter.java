package io.laketender.format.parquet.internal.page;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Collects entries and encodes them as one chunk, with a dictionary for all of it or for none. */
public final class ChunkWriter {
  /**
   * How to encode a chunk.
   *
   * @param dictionaryLimit the most distinct values for which a dictionary is kept
   * @param compact whether values without a dictionary take the encodings of Parquet version 2
   */
  public record Style(Compression compression, int dictionaryLimit, boolean compact) {}

  private static final int PAGE_BYTES = 1 << 20;

  private final Leaf leaf;
  private final Style style;
  private final Scratch scratch;
  private final Buffer plain;
  private final IntList repetitions = new IntList();
  private final IntList definitions = new IntList();
  private final IntList numbers = new IntList();
  private final int start;
  private final Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
  private final Summary summary;
  private int valueCount;

  private long uncompressedSize;

  /** Null once the values have gone to {@link #plain}. */
  private @Nullable Dictionary dictionary;

  /** The input dictionary last seen, and one more than our number for each entry used so far. */
  private @Nullable Values inputDictionary;

  private int[] translation = {};

  public ChunkWriter(Leaf leaf, Style style, Scratch scratch) {
    this.leaf = leaf;
    this.style = style;
    this.scratch = scratch;
    plain = scratch.values.clear();
    summary = new Summary(leaf);
    start = scratch.output.size();
    dictionary =
        style.dictionaryLimit() > 0 && leaf.type() != Type.BOOLEAN ? new Dictionary() : null;
  }

  public ChunkWriter append(Page page) {
    append(page, 0, page.entries, 0, page.valueCount());
    return this;
  }

  void append(Page page, int fromEntry, int toEntry, int fromValue, int toValue) {
    if (plain.size() >= PAGE_BYTES
        && (page.repetitions == null || page.repetitions[fromEntry] == 0)) {
      writePlainPage();
    }
    repetitions.addAll(page.repetitions, fromEntry, toEntry, 0);
    definitions.addAll(page.definitions, fromEntry, toEntry, leaf.maxDefinition());
    valueCount += toValue - fromValue;
    int next = dictionary == null ? fromValue : number(dictionary, page, fromValue, toValue);
    if (page.indices == null) {
      copy(page.values, next, toValue);
    } else {
      for (; next < toValue; next++) {
        copy(page.values, page.indices[next], page.indices[next] + 1);
      }
    }
  }

  public OutputChunk finish() {
    if (dictionary == null || valueCount == 0) {
      writePlainPage();
      return chunk(start, null);
    }
    return chunk(writeDictionaryPages(dictionary), dictionary.bloomFilter(leaf));
  }

  /** Numbers values until the dictionary overflows, and returns the first that was not taken. */
  private int number(Dictionary known, Page page, int from, int to) {
    for (int index = from; index < to; index++) {
      numbers.add(
          page.indices == null
              ? known.numberOf(page.values, index)
              : translate(known, page.values, page.indices[index]));
      if (known.size() > style.dictionaryLimit()) {
        for (int position = 0; position < numbers.size(); position++) {
          known.appendTo(plain, numbers.get(position));
        }
        dictionary = null;
        return index + 1;
      }
    }
    return to;
  }

  private int translate(Dictionary known, Values input, int index) {
    if (input != inputDictionary) {
      inputDictionary = input;
      translation = new int[input.count()];
    }
    if (translation[index] == 0) {
      translation[index] = known.numberOf(input, index) + 1;
    }
    return translation[index] - 1;
  }

  private void copy(Values values, int from, int to) {
    Objects.checkFromToIndex(from, to, values.count());
    int start = values.offset(from);
    plain.write(values.bytes(), start, values.offset(to) - start);
  }

  private void writePlainPage() {
    Encoding encoding =
        style.compact() && valueCount > 0 ? ValueEncodings.compact(leaf.type()) : Encoding.PLAIN;
    Values values = new Values(plain, leaf.width(), valueCount);
    Buffer page = levels();
    ValueEncodings.encode(encoding, values, leaf, page);
    summary.include(values);
    writeDataPage(page, encoding);
    plain.clear();
  }

  /** Returns where the data page starts. */
  private long writeDictionaryPages(Dictionary known) {
    writePage(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(new DictionaryPageHeader(known.size(), Encoding.PLAIN)),
        known.plain());
    encodings.add(Encoding.PLAIN);
    summary.include(new Values(known.plain(), leaf.width(), known.size()));
    long dataOffset = scratch.output.size();
    int bitWidth = Math.max(1, HybridRuns.bitWidth(known.size() - 1));
    Buffer page = levels();
    page.write(bitWidth);
    numbers.encode(bitWidth, page);
    writeDataPage(page, Encoding.RLE_DICTIONARY);
    return dataOffset;
  }

  private Buffer levels() {
    Buffer page = scratch.page.clear();
    writeLevels(repetitions, leaf.maxRepetition(), page);
    writeLevels(definitions, leaf.maxDefinition(), page);
    return page;
  }

  private static void writeLevels(IntList levels, int max, Buffer page) {
    if (max > 0) {
      int start = page.size();
      page.writeInt(0);
      levels.encode(HybridRuns.bitWidth(max), page);
      Buffer.INTS.set(page.array(), start, page.size() - start - Integer.BYTES);
    }
  }

  private void writeDataPage(Buffer page, Encoding encoding) {
    writePage(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(
                new DataPageHeader(definitions.size(), encoding, Encoding.RLE, Encoding.RLE)),
        page);
    encodings.add(encoding);
    summary.count(definitions.size(), valueCount);
    repetitions.clear();
    definitions.clear();
    valueCount = 0;
  }

  private void writePage(PageHeader header, Buffer page) {
    Buffer compressed = scratch.compressed;
    int headerStart = scratch.output.size();
    try {
      style.compression().compress(page, compressed);
      Util.writePageHeader(
          header.setUncompressed_page_size(page.size()).setCompressed_page_size(compressed.size()),
          scratch.output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    uncompressedSize += scratch.output.size() - headerStart + page.size();
    scratch.output.write(compressed.array(), 0, compressed.size());
  }

  private OutputChunk chunk(long dataOffset, byte @Nullable [] bloomFilter) {
    ColumnMetaData metadata =
        new ColumnMetaData(
                leaf.type(),
                List.copyOf(encodings),
                leaf.path(),
                style.compression().codec(),
                summary.values() + summary.nulls(),
                uncompressedSize,
                scratch.output.size() - start,
                dataOffset)
            .setStatistics(summary.toStatistics());
    return new OutputChunk(
        new OutputChunk.InMemory(scratch.output), start, metadata, bloomFilter, summary);
  }
}
