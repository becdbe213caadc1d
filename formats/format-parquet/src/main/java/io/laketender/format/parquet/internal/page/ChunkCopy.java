package io.laketender.format.parquet.internal.page;

import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Copies a chunk's pages as they are compressed. No damaged page gets into the copy. */
public final class ChunkCopy {
  private final InputFile source;
  private final Leaf leaf;
  private final ColumnMetaData metadata;
  private final Scratch scratch;
  private final @Nullable ParquetWriter file;
  private long length;
  private long dictionaryLength;

  /**
   * Starts a chunk in the scratch's output.
   *
   * @param file if given, each page goes to it at once
   */
  public ChunkCopy(
      InputFile source,
      Leaf leaf,
      ColumnMetaData metadata,
      Scratch scratch,
      @Nullable ParquetWriter file) {
    this.source = source;
    this.leaf = leaf;
    this.metadata = metadata;
    this.scratch = scratch;
    this.file = file;
  }

  /** For a chunk whose statistics in the footer are believed. */
  public OutputChunk withStated(ChunkInput input, Summary summary) {
    // Decrypting has shown a page to be as it was written.
    return copy(input, source.key() == null, metadata.deepCopy(), summary);
  }

  /** For a chunk that was just decoded to count its statistics, and so is known to decompress. */
  public OutputChunk withCounted(ChunkInput input, Summary summary) {
    return copy(input, false, metadata.deepCopy().setStatistics(summary.toStatistics()), summary);
  }

  private OutputChunk copy(
      ChunkInput input, boolean checkCompression, ColumnMetaData copied, Summary summary) {
    int start = scratch.output.size();
    new ChunkReader(source.location(), leaf, Chunk.of(metadata), scratch)
        .scan(input, checkCompression, this::append);
    copied.setTotal_compressed_size(length).setData_page_offset(dictionaryLength);
    return new OutputChunk(scratch.output, start, copied, bloomFilter(), summary);
  }

  private void append(StoredPage page) {
    int start = scratch.output.size();
    page.writeTo(scratch.output);
    if (length == 0 && page.header().getType() == PageType.DICTIONARY_PAGE) {
      dictionaryLength = (long) scratch.output.size() - start;
    }
    length += scratch.output.size() - start;
    if (file != null) {
      file.writeAhead(scratch.output);
    }
  }

  private byte[] bloomFilter() {
    int size = metadata.getBloom_filter_length();
    return metadata.isSetBloom_filter_offset() && size > 0 && source.key() == null
        ? source.read(metadata.getBloom_filter_offset(), size).array()
        : new byte[0];
  }
}
