package io.laketender.table.ducklake.internal.commit;

import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.format.parquet.internal.model.VariantStatistics;
import io.laketender.table.ducklake.internal.catalog.CatalogVersion;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.SkippedStatistics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The statistics of one snapshot's new files, gathered so as to be written in bulk. */
final class FileStatistics {
  private static final String COUNTS =
      "column_size_bytes, value_count, null_count, min_value, max_value, contains_nan, extra_stats";

  private final Session session;
  private final long tableId;
  private final Set<Long> withoutBounds;
  private final boolean marksExactBounds;
  private final List<ColumnStatistics> written = new ArrayList<>();
  private final List<List<?>> columnRows = new ArrayList<>();
  private final List<List<?>> variantRows = new ArrayList<>();

  FileStatistics(Session session, LakeTable table) {
    this.session = session;
    tableId = table.id();
    withoutBounds = SkippedStatistics.of(session, table);
    marksExactBounds = session.settings().version().isAtLeast(CatalogVersion.V1_1);
  }

  /** With all their bounds, since a table may have some from before they were to be skipped. */
  List<ColumnStatistics> written() {
    return written;
  }

  void add(long fileId, ColumnStatistics column) {
    written.add(column);
    ColumnStatistics stored =
        withoutBounds.contains(column.columnId()) ? column.withoutBounds() : column;
    List<@Nullable Object> row = row(stored, tableId, fileId, column.columnId());
    if (marksExactBounds) {
      row.add(stored.min() == null ? null : stored.minIsExact());
      row.add(stored.max() == null ? null : stored.maxIsExact());
    }
    columnRows.add(row);
    for (VariantStatistics field : column.variantFields()) {
      variantRows.add(
          row(
              field.statistics(),
              tableId,
              fileId,
              column.columnId(),
              field.path(),
              field.shreddedType()));
    }
  }

  void write() {
    session
        .sql()
        .insertAll(
            "{file_column_stats} (table_id, data_file_id, column_id, %s%s)"
                .formatted(COUNTS, marksExactBounds ? ", min_is_exact, max_is_exact" : ""),
            columnRows);
    session
        .sql()
        .insertAll(
            "{file_variant_stats} (table_id, data_file_id, column_id, variant_path, shredded_type, %s)"
                .formatted(COUNTS),
            variantRows);
  }

  private static List<@Nullable Object> row(ColumnStatistics of, Object... key) {
    List<@Nullable Object> row = new ArrayList<>(List.of(key));
    Collections.addAll(
        row,
        of.sizeBytes(),
        of.valueCount(),
        of.nullCount(),
        of.min(),
        of.max(),
        of.containsNan(),
        of.extraStats());
    return row;
  }
}
