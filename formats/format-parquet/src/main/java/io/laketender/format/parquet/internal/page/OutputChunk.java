package io.laketender.format.parquet.internal.page;

import java.nio.ByteBuffer;
import org.apache.parquet.format.ColumnMetaData;

/** A column chunk that is ready to be written. */
public final class OutputChunk {
  /** Holds the pages that were not written ahead, from {@link #start} to {@link #end}. */
  private final Buffer buffer;

  private final int start;
  private final int end;

  /** Its offsets count from the chunk's first byte. */
  final ColumnMetaData metadata;

  /** Empty if there is none. */
  final byte[] bloomFilter;

  final Summary summary;

  /** A chunk that ends where {@code buffer} now does. */
  OutputChunk(
      Buffer buffer, int start, ColumnMetaData metadata, byte[] bloomFilter, Summary summary) {
    this.buffer = buffer;
    this.start = start;
    this.end = buffer.size();
    this.metadata = metadata;
    this.bloomFilter = bloomFilter;
    this.summary = summary;
  }

  /** The bytes that it adds to a file. */
  public long length() {
    return metadata.getTotal_compressed_size() + bloomFilter.length;
  }

  ByteBuffer pages() {
    return ByteBuffer.wrap(buffer.array(), start, end - start);
  }
}
