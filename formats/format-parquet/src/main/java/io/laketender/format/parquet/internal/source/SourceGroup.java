package io.laketender.format.parquet.internal.source;

import io.laketender.format.parquet.internal.page.Chunk;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * A row group of an input.
 *
 * @param start the first byte of its chunks, which end before {@code end}
 * @param metadata the chunks' footer entries; dropped for a tiny group, which is never copied
 */
public record SourceGroup(
    int firstRow,
    int rows,
    long start,
    long end,
    long uncompressedLength,
    List<Chunk> chunks,
    List<ColumnMetaData> metadata) {
  private static final int TINY_ROWS = 2048;
  private static final int TINY_BYTES = 1 << 20;

  static SourceGroup of(RowGroup group, long firstRow) {
    List<ColumnMetaData> metadata = new ArrayList<>(group.getColumnsSize());
    List<Chunk> chunks = new ArrayList<>(group.getColumnsSize());
    long start = Long.MAX_VALUE;
    long end = 0;
    long uncompressed = 0;
    for (ColumnChunk column : group.getColumns()) {
      Chunk chunk = Chunk.of(column.getMeta_data());
      metadata.add(column.getMeta_data());
      chunks.add(chunk);
      start = Math.min(start, chunk.start());
      end = Math.max(end, chunk.end());
      uncompressed += chunk.uncompressedLength();
    }
    boolean tiny = group.getNum_rows() < TINY_ROWS && uncompressed < TINY_BYTES;
    return new SourceGroup(
        Math.toIntExact(firstRow),
        Math.toIntExact(group.getNum_rows()),
        start,
        end,
        uncompressed,
        chunks,
        tiny ? List.of() : metadata);
  }
}
