package io.laketender.format.parquet.internal.model;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The lake's options for new files.
 *
 * @param compression as DuckDB names it, such as {@code snappy} or {@code zstd}
 * @param parquetVersion 1 or 2
 * @param rowGroupBytes a limit on a row group's uncompressed size
 */
public record WriteOptions(
    String compression,
    @Nullable Integer compressionLevel,
    int parquetVersion,
    long rowGroupRows,
    @Nullable Long rowGroupBytes,
    long targetFileBytes) {
  public WriteOptions {
    compression = compression.toLowerCase(Locale.ROOT);
  }

  /** What DuckLake uses when no option is set. */
  public static WriteOptions defaults() {
    return new WriteOptions("snappy", null, 1, 122_880, null, 1L << 29);
  }
}
