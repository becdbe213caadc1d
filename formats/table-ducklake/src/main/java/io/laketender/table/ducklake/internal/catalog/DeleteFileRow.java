package io.laketender.table.ducklake.internal.catalog;

import io.laketender.format.parquet.internal.model.DeleteFile;
import io.laketender.table.ducklake.internal.jdbc.Row;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row of the catalog's delete files.
 *
 * @param path as stored, so relative to the table's folder if at all
 */
public record DeleteFileRow(
    long id,
    long tableId,
    long dataFileId,
    Lifetime lifetime,
    StoredPath path,
    String format,
    long deleteCount,
    long sizeBytes,
    @Nullable Long footerSize) {

  private static final String SELECT =
      """
      SELECT delete_file_id, table_id, data_file_id, begin_snapshot, end_snapshot, path,
        path_is_relative, coalesce(format, 'parquet') AS format, delete_count, file_size_bytes, footer_size
      FROM {delete_file}
      """;

  public static List<DeleteFileRow> all(Sql sql) {
    return sql.query(SELECT + "ORDER BY delete_file_id", DeleteFileRow::read);
  }

  /** Ended ones included. */
  public static List<DeleteFileRow> ofTable(Sql sql, long tableId) {
    return sql.queryTable(
        SELECT + "WHERE table_id = ? ORDER BY delete_file_id", DeleteFileRow::read, tableId);
  }

  /** This row as it was before it ended. */
  public DeleteFileRow reopened() {
    return new DeleteFileRow(
        id,
        tableId,
        dataFileId,
        new Lifetime(lifetime.begin(), null),
        path,
        format,
        deleteCount,
        sizeBytes,
        footerSize);
  }

  /** Empty for a format that is not known. */
  public Optional<DeleteFile.Format> knownFormat() {
    return Arrays.stream(DeleteFile.Format.values())
        .filter(known -> known.name().equalsIgnoreCase(format))
        .findFirst();
  }

  private static DeleteFileRow read(Row row) throws SQLException {
    return new DeleteFileRow(
        row.number("delete_file_id"),
        row.number("table_id"),
        row.number("data_file_id"),
        Lifetime.of(row),
        StoredPath.of(row, "path"),
        row.text("format"),
        row.number("delete_count"),
        row.number("file_size_bytes"),
        row.optionalNumber("footer_size"));
  }
}
