package io.laketender.format.parquet.internal.page;

import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;

/**
 * Where a column chunk lies and what it takes to decode it; far smaller than its footer entry.
 *
 * @param entries values and nulls
 */
public record Chunk(
    long start,
    long length,
    long uncompressedLength,
    long entries,
    CompressionCodec codec,
    boolean hasDictionary) {

  public static Chunk of(ColumnMetaData chunk) {
    List<Encoding> encodings = chunk.getEncodings();
    return new Chunk(
        start(chunk),
        chunk.getTotal_compressed_size(),
        chunk.getTotal_uncompressed_size(),
        chunk.getNum_values(),
        chunk.getCodec(),
        encodings.contains(Encoding.PLAIN_DICTIONARY)
            || encodings.contains(Encoding.RLE_DICTIONARY));
  }

  /** Some writers store zero for "no dictionary page". */
  static long start(ColumnMetaData chunk) {
    long dictionary = chunk.getDictionary_page_offset();
    return dictionary > 0
        ? Math.min(dictionary, chunk.getData_page_offset())
        : chunk.getData_page_offset();
  }

  public long end() {
    return start + length;
  }
}
