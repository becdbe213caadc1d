package io.laketender.table.ducklake.internal.catalog;

import io.laketender.core.LaketenderException;
import io.laketender.table.ducklake.internal.jdbc.Row;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** A snapshot, with the counters that the next one continues from. */
public record SnapshotRow(
    long id, Instant time, long schemaVersion, long nextCatalogId, long nextFileId) {
  private static final String SELECT =
      "SELECT snapshot_id, CAST(snapshot_time AS VARCHAR) AS moment, schema_version,"
          + " next_catalog_id, next_file_id FROM {snapshot} ";

  /** Oldest first. */
  public static List<SnapshotRow> all(Sql sql) {
    return sql.query(SELECT + "ORDER BY snapshot_id", SnapshotRow::read);
  }

  public static SnapshotRow latest(Sql sql) {
    return sql.query(SELECT + "ORDER BY snapshot_id DESC LIMIT 1", SnapshotRow::read).stream()
        .findFirst()
        .orElseThrow(
            () -> new LaketenderException("the catalog has no snapshot; restore it from a backup"));
  }

  private static SnapshotRow read(Row row) throws SQLException {
    return new SnapshotRow(
        row.number("snapshot_id"),
        row.moment("moment"),
        row.number("schema_version"),
        row.number("next_catalog_id"),
        row.number("next_file_id"));
  }
}
