package io.laketender.format.parquet.internal.page;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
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
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * Lays finished chunks out as one file. Closing it before {@link #finish} leaves nothing behind.
 */
public final class ParquetWriter implements AutoCloseable {
  public static final String CREATED_BY = "Laketender version 1";

  private final ObjectStore store;
  private final Location location;
  private final List<SchemaElement> schema;
  private final List<Summary> summaries;
  private final List<RowGroup> rowGroups = new ArrayList<>();
  private final List<ColumnMetaData> columns = new ArrayList<>();
  private final List<byte[]> bloomFilters = new ArrayList<>();
  private final ObjectWriter output;
  private long position;

  public ParquetWriter(ObjectStore store, Location location, List<SchemaElement> schema) {
    this.store = store;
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
    startFile();
    long start = position - chunks.get(0).writtenAhead();
    for (OutputChunk chunk : chunks) {
      ColumnMetaData placed = place(chunk, start);
      summaries.get(columns.size()).add(chunk.summary);
      columns.add(placed);
      bloomFilters.add(chunk.bloomFilter);
      start += placed.getTotal_compressed_size();
    }
    writePages(chunks);
  }

  /** Completes a row group to which a chunk for each leaf was added. */
  public void endRowGroup(long rows) {
    for (int column = 0; column < columns.size(); column++) {
      byte[] filter = bloomFilters.get(column);
      if (filter.length > 0) {
        columns.get(column).setBloom_filter_offset(position).setBloom_filter_length(filter.length);
        write(filter);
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
  }

  /** Writes the first pages of the chunk that will be added next. */
  void writeAhead(Buffer pages) {
    startFile();
    output.write(ByteBuffer.wrap(pages.array(), 0, pages.size()));
    position += pages.size();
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
    Buffer footer = new Buffer();
    try {
      Util.writeFileMetaData(metadata, footer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    int size = footer.size();
    footer.writeInt(size);
    footer.writeInt(Footer.MAGIC);
    write(footer.toArray());
    output.finish();
    return new Footer(location, position, size, metadata);
  }

  @Override
  public void close() {
    output.close();
  }

  /** Neighbours in one source are copied as one range, which a store may do without reading it. */
  private void writePages(List<OutputChunk> chunks) {
    int next = 0;
    while (next < chunks.size()) {
      OutputChunk first = chunks.get(next++);
      long start = first.start + first.writtenAhead();
      long end = first.end();
      while (next < chunks.size()
          && chunks.get(next).pages.equals(first.pages)
          && chunks.get(next).start == end) {
        end = chunks.get(next++).end();
      }
      if (first.pages instanceof OutputChunk.InFile source) {
        output.append(store, source.file(), start, end - start);
      } else if (first.pages instanceof OutputChunk.InMemory source) {
        output.write(ByteBuffer.wrap(source.buffer().array(), (int) start, (int) (end - start)));
      }
      position += end - start;
    }
  }

  private static ColumnMetaData place(OutputChunk chunk, long start) {
    ColumnMetaData placed = chunk.metadata.deepCopy();

    if (chunk.start < placed.getData_page_offset()) {
      placed.setDictionary_page_offset(start);
    } else {
      placed.unsetDictionary_page_offset();
    }
    placed.setData_page_offset(placed.getData_page_offset() - chunk.start + start);
    placed.unsetIndex_page_offset();
    placed.unsetBloom_filter_offset();
    placed.unsetBloom_filter_length();
    return placed;
  }

  private void startFile() {
    if (position == 0) {
      write(ByteBuffer.allocate(Integer.BYTES).order(LITTLE_ENDIAN).putInt(Footer.MAGIC).array());
    }
  }

  private void write(byte[] bytes) {
    output.write(ByteBuffer.wrap(bytes));
    position += bytes.length;
  }
}
