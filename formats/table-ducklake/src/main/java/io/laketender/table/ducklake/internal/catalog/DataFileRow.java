package io.laketender.table.ducklake.internal.catalog;

import io.laketender.table.ducklake.internal.jdbc.Row;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of the catalog's data files.
 *
 * @param path as stored, so relative to the table's folder if at all
 * @param lastSnapshot the newest snapshot that added a row of the file
 */
public record DataFileRow(
    long id,
    long tableId,
    Lifetime lifetime,
    StoredPath path,
    String format,
    long rowCount,
    long sizeBytes,
    @Nullable Long footerSize,
    @Nullable Long rowIdStart,
    @Nullable Long partitionId,
    @Nullable Long mappingId,
    long lastSnapshot) {

  private static final String SELECT =
      """
      SELECT data_file_id, table_id, begin_snapshot, end_snapshot, path, path_is_relative,
        coalesce(file_format, 'parquet') AS format, record_count, file_size_bytes, footer_size,
        row_id_start, partition_id, mapping_id, coalesce(partial_max, begin_snapshot) AS last_snapshot
      FROM {data_file}
      """;

  public static List<DataFileRow> all(Sql sql) {
    return sql.query(SELECT + "ORDER BY data_file_id", DataFileRow::read);
  }

  /** The files that a table has at a snapshot, in the order of their rows. */
  public static List<DataFileRow> at(Sql sql, long tableId, long snapshot) {
    return sql.queryTable(
        SELECT
            + "WHERE table_id = ? AND begin_snapshot <= ? AND (end_snapshot IS NULL OR end_snapshot"
            + " > ?) ORDER BY begin_snapshot, row_id_start NULLS LAST, data_file_id",
        DataFileRow::read,
        tableId,
        snapshot,
        snapshot);
  }

  private static DataFileRow read(Row row) throws SQLException {
    return new DataFileRow(
        row.number("data_file_id"),
        row.number("table_id"),
        Lifetime.of(row),
        StoredPath.of(row, "path"),
        row.text("format"),
        row.number("record_count"),
        row.number("file_size_bytes"),
        row.optionalNumber("footer_size"),
        row.optionalNumber("row_id_start"),
        row.optionalNumber("partition_id"),
        row.optionalNumber("mapping_id"),
        row.number("last_snapshot"));
  }
}
