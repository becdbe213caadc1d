package io.laketender.format.parquet.internal.page;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import java.nio.ByteBuffer;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/** A column chunk that is ready to be written. */
public final class OutputChunk {
  private static final byte[] NO_FILTER = {};

  /** What the chunk's start, and the offsets in its metadata, are positions in. */
  sealed interface Pages {}

  record InFile(Location file) implements Pages {}

  record InMemory(Buffer buffer) implements Pages {}

  final Pages pages;
  final ColumnMetaData metadata;

  /** Negative if the pages before the buffer's have been written ahead. */
  final long start;

  final byte[] bloomFilter;
  final Summary summary;

  OutputChunk(
      Pages pages,
      long start,
      ColumnMetaData metadata,
      byte @Nullable [] bloomFilter,
      Summary summary) {
    this.pages = pages;
    this.start = start;
    this.metadata = metadata;
    this.bloomFilter = bloomFilter == null ? NO_FILTER : bloomFilter;
    this.summary = summary;
  }

  /** A chunk whose bytes are copied from another file. */
  public static OutputChunk copyOf(
      ObjectStore store, Location source, ColumnMetaData metadata, Summary summary) {
    byte[] filter =
        new byte[metadata.isSetBloom_filter_offset() ? metadata.getBloom_filter_length() : 0];
    if (filter.length > 0) {
      store.read(source, metadata.getBloom_filter_offset(), ByteBuffer.wrap(filter));
    }
    return new OutputChunk(new InFile(source), Chunk.start(metadata), metadata, filter, summary);
  }

  /** The bytes that it adds to a file. */
  public long length() {
    return metadata.getTotal_compressed_size() + bloomFilter.length;
  }

  long writtenAhead() {
    return Math.max(0, -start);
  }

  long end() {
    return start + metadata.getTotal_compressed_size();
  }
}
