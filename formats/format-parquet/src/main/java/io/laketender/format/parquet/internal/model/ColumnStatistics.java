package io.laketender.format.parquet.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One leaf column of one file, with bounds in the catalog's text form.
 *
 * @param valueCount the values that are not null
 * @param min null if unknown; a bound never holds a zero byte, which some catalogs cannot store
 * @param minIsExact whether the bound is known to be a value of the column, and not a shortened one
 * @param containsNan null unless the column is a float
 * @param extraStats JSON, for geometries and variants
 */
public record ColumnStatistics(
    long columnId,
    long sizeBytes,
    long valueCount,
    long nullCount,
    @Nullable String min,
    @Nullable String max,
    boolean minIsExact,
    boolean maxIsExact,
    @Nullable Boolean containsNan,
    @Nullable String extraStats,
    List<VariantStatistics> variantFields) {
  public ColumnStatistics {
    min = min == null || min.indexOf(0) >= 0 ? null : min;
    max = max == null || max.indexOf(0) >= 0 ? null : max;
    variantFields = List.copyOf(variantFields);
  }

  public ColumnStatistics withoutBounds() {
    return new ColumnStatistics(
        columnId,
        sizeBytes,
        valueCount,
        nullCount,
        null,
        null,
        false,
        false,
        containsNan,
        extraStats,
        variantFields);
  }
}
