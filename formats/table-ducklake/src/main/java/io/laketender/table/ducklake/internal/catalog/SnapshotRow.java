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
            () ->
                new LaketenderException(
                    "the catalog has no snapshot; use the catalog.ducklake that backup has written,"
                        + " or restore its database"));
  }

  /** Adds the snapshot that follows this one. */
  public void insertNext(Sql sql, Instant now, long newSchemaVersion, long firstUnusedFileId) {
    sql.insert(
        "{snapshot} (snapshot_id, snapshot_time, schema_version, next_catalog_id, next_file_id)",
        id + 1,
        // Travel by time needs times that rise with the ids, even if our clock is behind.
        now.isBefore(time) ? time : now,
        newSchemaVersion,
        nextCatalogId,
        // Clients cache table statistics by this counter, so it moves even without a new file.
        Math.max(firstUnusedFileId, nextFileId + 1));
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
