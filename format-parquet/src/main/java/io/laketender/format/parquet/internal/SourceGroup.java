package io.laketender.format.parquet.internal;

import io.laketender.format.parquet.internal.page.Chunk;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * A row group of an input.
 *
 * @param metadata the chunks' footer entries; dropped for a tiny group, which is never copied
 */
record SourceGroup(int firstRow, int rows, List<Chunk> chunks, List<ColumnMetaData> metadata) {
  private static final int TINY_ROWS = 2048;
  private static final int TINY_BYTES = 1 << 20;

  static SourceGroup of(RowGroup group, long firstRow) {
    List<ColumnMetaData> metadata =
        group.getColumns().stream().map(ColumnChunk::getMeta_data).toList();
    List<Chunk> chunks = metadata.stream().map(Chunk::of).toList();
    boolean tiny =
        group.getNum_rows() < TINY_ROWS
            && chunks.stream().mapToLong(Chunk::uncompressedLength).sum() < TINY_BYTES;
    return new SourceGroup(
        Math.toIntExact(firstRow),
        Math.toIntExact(group.getNum_rows()),
        chunks,
        tiny ? List.of() : metadata);
  }

  long start() {
    return chunks.stream().mapToLong(Chunk::start).min().orElseThrow();
  }

  long end() {
    return chunks.stream().mapToLong(Chunk::end).max().orElseThrow();
  }

  long uncompressedLength() {
    return chunks.stream().mapToLong(Chunk::uncompressedLength).sum();
  }
}
