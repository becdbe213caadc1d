package io.laketender.table.ducklake.internal.jdbc;

import static java.util.stream.Collectors.joining;

import io.laketender.core.UnsupportedTableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Where the three catalog databases differ. */
public enum Dialect {
  DUCKDB,
  SQLITE,
  POSTGRES;

  private static final int SQLITE_BUSY = 5;
  private static final int SQLITE_LOCKED = 6;

  /** A duplicate key, a serialization failure, a deadlock and a lock timeout. */
  private static final Set<String> POSTGRES_CLASHES = Set.of("23505", "40001", "40P01", "55P03");

  private static final Pattern DUCKDB_CLASH =
      Pattern.compile("(?i)conflict|duplicate key|primary key");

  static Dialect of(Connection connection) throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    return switch (product) {
      case "DuckDB" -> DUCKDB;
      case "SQLite" -> SQLITE;
      case "PostgreSQL" -> POSTGRES;
      default -> throw unsupported(product);
    };
  }

  static UnsupportedTableException unsupported(String database) {
    return new UnsupportedTableException(
        "a "
            + database
            + " catalog is not supported; use a catalog on PostgreSQL, SQLite or a local DuckDB"
            + " file");
  }

  boolean isRemote() {
    return this == POSTGRES;
  }

  /**
   * Keeps other commits out of a new transaction. Waiting for a lock, rather than racing for the
   * next snapshot id, is what lets maintenance land beside a writer that never pauses.
   */
  List<String> keepOthersOut() {
    return switch (this) {
      case DUCKDB -> List.of();
      case SQLITE -> List.of("DELETE FROM {snapshot} WHERE snapshot_id < 0");
      case POSTGRES -> List.of("LOCK TABLE {snapshot} IN SHARE ROW EXCLUSIVE MODE");
    };
  }

  /** Whether a transaction lost to another, so that it did not commit and may be tried again. */
  boolean isClash(SQLException failure) {
    return switch (this) {
      case DUCKDB -> DUCKDB_CLASH.matcher(String.valueOf(failure.getMessage())).find();
      case SQLITE -> Set.of(SQLITE_BUSY, SQLITE_LOCKED).contains(failure.getErrorCode() & 0xff);
      case POSTGRES -> POSTGRES_CLASHES.contains(String.valueOf(failure.getSQLState()));
    };
  }

  /** A test for being one of these ids. DuckDB takes long over a list of literals. */
  String among(List<Long> ids) {
    String list = ids.stream().map(String::valueOf).collect(joining(","));
    return this == DUCKDB
        ? " IN (SELECT unnest(CAST('[" + list + "]' AS BIGINT[])))"
        : " IN (" + list + ")";
  }

  /** The placeholder for a moment, which is bound as text. */
  public String momentPlaceholder() {
    return this == SQLITE ? "?" : "CAST(? AS TIMESTAMPTZ)";
  }
}
