package io.laketender.format.parquet.internal.page;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/** A column chunk that is ready to be written. */
public final class OutputChunk {
  private static final byte[] NO_FILTER = {};

  /** Its offsets are those of the source file, or start at zero. */
  final ColumnMetaData metadata;

  /** The file to copy from; null if {@link #parts} hold the pages. */
  final @Nullable Location source;

  final List<byte[]> parts;
  final byte[] bloomFilter;
  final Summary summary;

  OutputChunk(
      ColumnMetaData metadata,
      @Nullable Location source,
      List<byte[]> parts,
      byte @Nullable [] bloomFilter,
      Summary summary) {
    this.metadata = metadata;
    this.source = source;
    this.parts = parts;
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
    return new OutputChunk(metadata, source, List.of(), filter, summary);
  }

  public long length() {
    return metadata.getTotal_compressed_size() + bloomFilter.length;
  }
}
