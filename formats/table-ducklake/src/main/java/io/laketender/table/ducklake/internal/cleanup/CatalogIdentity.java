package io.laketender.table.ducklake.internal.cleanup;

import io.laketender.core.LaketenderException;
import io.laketender.table.ducklake.internal.jdbc.Dialect;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/**
 * What tells one catalog from another.
 *
 * @param lake the same for a lake and all its copies
 * @param place where this copy is, however a client connects to it
 * @param instance tells a copy on another machine, which may have the same place; it changes too
 *     when the server restarts or the file is replaced
 * @param lastWrite when a client, rather than maintenance, last committed
 */
public record CatalogIdentity(String lake, String place, String instance, Instant lastWrite) {
  public static CatalogIdentity read(Sql sql) {
    // The first schema gets a random id when the lake is made.
    String schemaId =
        sql
            .texts(
                "SELECT CAST(schema_uuid AS VARCHAR) AS value FROM {schema} ORDER BY schema_id,"
                    + " begin_snapshot LIMIT 1")
            .stream()
            .findFirst()
            .orElse("");
    List<Instant> lastWrite =
        sql.query(
            """
            SELECT CAST(s.snapshot_time AS VARCHAR) AS moment
            FROM {snapshot} s JOIN {snapshot_changes} c ON c.snapshot_id = s.snapshot_id
            WHERE coalesce(c.author, '') <> 'Laketender' AND c.changes_made NOT LIKE '%merge_adjacent:%'
              AND c.changes_made NOT LIKE '%rewrite_delete:%' AND c.changes_made NOT LIKE '%inline_flush:%'
            ORDER BY s.snapshot_id DESC LIMIT 1
            """,
            row -> row.moment("moment"));
    String place = placeOf(sql);
    return new CatalogIdentity(
        "lake-" + schemaId.replaceAll("[^\\p{XDigit}-]", ""),
        place,
        instanceOf(sql, place),
        lastWrite.stream().findFirst().orElse(Instant.EPOCH));
  }

  private static String placeOf(Sql sql) {
    return switch (sql.dialect()) {
      case DUCKDB ->
          realPath(
              sql.texts(
                      "SELECT coalesce(path, '') AS value FROM duckdb_databases() WHERE"
                          + " database_name = current_database()")
                  .get(0));
      case SQLITE ->
          realPath(
              sql.texts("SELECT file AS value FROM pragma_database_list WHERE name = 'main'")
                  .get(0));
      // A host has many names, and changes at a failover. A restored table has a new object id.
      case POSTGRES ->
          sql.texts(
                  """
                  SELECT 'in the PostgreSQL database ' || pg_catalog.current_database() || ' (table '
                    || CAST(CAST(pg_catalog.to_regclass(?) AS oid) AS text) || ')' AS value
                  """,
                  sql.table("ducklake_snapshot"))
              .get(0);
    };
  }

  private static String instanceOf(Sql sql, String place) {
    if (sql.dialect() == Dialect.POSTGRES) {
      return sql.texts("SELECT CAST(pg_catalog.pg_postmaster_start_time() AS text) AS value")
          .get(0);
    }
    try {
      return "inode " + Files.getAttribute(Path.of(place), "unix:ino");
    } catch (IOException | UnsupportedOperationException noInode) {
      return "";
    }
  }

  private static String realPath(String file) {
    try {
      return file.isEmpty() ? "in memory" : Path.of(file).toRealPath().toString();
    } catch (IOException e) {
      throw new LaketenderException(file + " cannot be found any more; run again", e);
    }
  }
}
