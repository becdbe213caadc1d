package io.laketender.format.parquet.internal.page;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.format.parquet.internal.crypto.FileKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Lays finished chunks out as one file. Closing it before {@link #finish} leaves nothing behind.
 */
public final class ParquetWriter implements AutoCloseable {
  public static final String CREATED_BY = "Laketender version 1";

  private final Location location;
  private final @Nullable FileKey key;
  private final List<SchemaElement> schema;
  private final List<Summary> summaries;
  private final List<RowGroup> rowGroups = new ArrayList<>();
  private final List<ColumnMetaData> columns = new ArrayList<>();
  private final List<byte[]> bloomFilters = new ArrayList<>();
  private final ObjectWriter output;
  private long position;
  private long chunkStart = Integer.BYTES;

  /**
   * Starts a file.
   *
   * @param key null to write it unencrypted
   */
  public ParquetWriter(
      ObjectStore store, Location location, @Nullable FileKey key, List<SchemaElement> schema) {
    this.key = key;
    this.location = location;
    this.schema = schema;
    summaries = Leaf.of(schema).stream().map(Summary::new).toList();
    output = store.create(location);
  }

  /** The bytes written so far. */
  public long size() {
    return position;
  }

  /** All values written so far, by leaf. */
  public List<Summary> summaries() {
    return summaries;
  }

  /** Writes the next chunks of the current row group. */
  public void add(List<OutputChunk> chunks) {
    for (OutputChunk chunk : chunks) {
      writePages(chunk.pages());
      summaries.get(columns.size()).add(chunk.summary);
      columns.add(place(chunk.metadata));
      bloomFilters.add(chunk.bloomFilter);
      chunkStart = position;
    }
  }

  /** Completes a row group to which a chunk for each leaf was added. */
  public void endRowGroup(long rows) {
    for (int column = 0; column < columns.size(); column++) {
      byte[] filter = bloomFilters.get(column);
      // DuckDB reads no filter of an encrypted file.
      if (filter.length > 0 && key == null) {
        columns.get(column).setBloom_filter_offset(position).setBloom_filter_length(filter.length);
        write(ByteBuffer.wrap(filter));
      }
    }
    rowGroups.add(
        new RowGroup(
                columns.stream().map(column -> new ColumnChunk(0).setMeta_data(column)).toList(),
                columns.stream().mapToLong(ColumnMetaData::getTotal_uncompressed_size).sum(),
                rows)
            .setFile_offset(Chunk.start(columns.get(0)))
            .setTotal_compressed_size(
                columns.stream().mapToLong(ColumnMetaData::getTotal_compressed_size).sum()));
    columns.clear();
    bloomFilters.clear();
    chunkStart = position;
  }

  /** Takes the first pages of the chunk that will be added next out of a buffer. */
  void writeAhead(Buffer pages) {
    writePages(ByteBuffer.wrap(pages.array(), 0, pages.size()));
    pages.clear();
  }

  /** Completes a file of at least one row group. */
  public Footer finish() {
    FileMetaData metadata =
        new FileMetaData(
                1, schema, rowGroups.stream().mapToLong(RowGroup::getNum_rows).sum(), rowGroups)
            .setCreated_by(CREATED_BY)
            .setColumn_orders(
                Collections.nCopies(
                    summaries.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    ByteBuffer footer = StoredFooter.encode(metadata, key);
    int size = footer.remaining() - StoredFooter.TRAILER_BYTES;
    write(footer);
    output.finish();
    return new Footer(location, position, size, metadata);
  }

  @Override
  public void close() {
    output.close();
  }

  private void writePages(ByteBuffer pages) {
    if (position == 0) {
      write(
          ByteBuffer.allocate(Integer.BYTES)
              .order(LITTLE_ENDIAN)
              .putInt(0, StoredFooter.magic(key)));
    }
    if (key == null) {
      write(pages);
      return;
    }
    while (pages.hasRemaining()) {
      int start = pages.position();
      int bodyLength = skipHeader(pages).getCompressed_page_size();
      write(key.encrypt(pages.slice(start, pages.position() - start)));
      write(key.encrypt(ChunkReader.take(pages, bodyLength)));
    }
  }

  private static PageHeader skipHeader(ByteBuffer pages) {
    try {
      return Util.readPageHeader(ChunkInput.of(pages, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Says where the chunk lies that was just written. */
  private ColumnMetaData place(ColumnMetaData chunk) {
    long dictionaryLength = chunk.getData_page_offset();
    if (dictionaryLength > 0) {
      chunk.setDictionary_page_offset(chunkStart);
      // A page's header and its body are a module each.
      dictionaryLength += key == null ? 0 : 2 * FileKey.OVERHEAD;
    } else {
      chunk.unsetDictionary_page_offset();
    }
    chunk.unsetIndex_page_offset();
    chunk.unsetBloom_filter_offset();
    chunk.unsetBloom_filter_length();
    return chunk
        .setData_page_offset(chunkStart + dictionaryLength)
        .setTotal_compressed_size(position - chunkStart);
  }

  private void write(ByteBuffer bytes) {
    position += bytes.remaining();
    output.write(bytes);
  }
}
