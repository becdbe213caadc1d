package io.laketender.format.parquet.internal.page;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Compresses a chunk's pages and puts them in order: the dictionary comes first but is known last.
 */
final class PageWriter {
  private final Leaf leaf;
  private final Compression compression;
  private final Scratch scratch;
  private final @Nullable ParquetWriter file;
  private final Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
  private final Buffer heldPages = new Buffer();
  private final int start;
  private long writtenAhead;
  private long uncompressedSize;

  PageWriter(Leaf leaf, Compression compression, Scratch scratch, @Nullable ParquetWriter file) {
    this.leaf = leaf;
    this.compression = compression;
    this.scratch = scratch;
    this.file = file;
    start = scratch.output.size();
  }

  /** A data page of a chunk without a dictionary. */
  void write(Buffer page, int entries, Encoding encoding) {
    append(dataHeader(entries, encoding), page, scratch.output);
    if (file != null) {
      writtenAhead += scratch.output.size();
      file.writeAhead(scratch.output);
    }
  }

  /** A data page that has to wait for the dictionary. */
  void hold(Buffer page, int entries, Encoding encoding) {
    append(dataHeader(entries, encoding), page, heldPages);
  }

  OutputChunk finish(@Nullable Dictionary dictionary, Summary summary) {
    Buffer output = scratch.output;
    byte[] bloomFilter = {};
    if (dictionary != null && dictionary.size() > 0) {
      encodings.add(Encoding.PLAIN);
      append(
          new PageHeader()
              .setType(PageType.DICTIONARY_PAGE)
              .setDictionary_page_header(
                  new DictionaryPageHeader(dictionary.size(), Encoding.PLAIN)),
          dictionary.plain(),
          output);
      // A filter would tell -0.0 from 0.0, which a query's "=" does not.
      if (ValueOrder.of(leaf) != ValueOrder.FLOATING) {
        bloomFilter = dictionary.bloomFilter(leaf);
      }
    }
    long dictionaryLength = dictionary == null ? 0 : output.size() - start;
    output.write(heldPages.array(), 0, heldPages.size());
    ColumnMetaData metadata =
        new ColumnMetaData(
                leaf.type(),
                List.copyOf(encodings),
                leaf.path(),
                compression.codec(),
                summary.values() + summary.nulls(),
                uncompressedSize,
                writtenAhead + output.size() - start,
                dictionaryLength)
            .setStatistics(summary.toStatistics());
    return new OutputChunk(output, start, metadata, bloomFilter, summary);
  }

  private PageHeader dataHeader(int entries, Encoding encoding) {
    encodings.add(encoding);
    return new PageHeader()
        .setType(PageType.DATA_PAGE)
        .setData_page_header(new DataPageHeader(entries, encoding, Encoding.RLE, Encoding.RLE));
  }

  private void append(PageHeader header, Buffer page, Buffer target) {
    Buffer compressed = scratch.compressed;
    try {
      compression.compress(page, compressed);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ByteBuffer body = ByteBuffer.wrap(compressed.array(), 0, compressed.size());
    header
        .setUncompressed_page_size(page.size())
        .setCompressed_page_size(compressed.size())
        .setCrc(StoredPage.checksum(body));
    int pageStart = target.size();
    new StoredPage(header, body).writeTo(target);
    uncompressedSize += target.size() - pageStart - compressed.size() + page.size();
  }
}
