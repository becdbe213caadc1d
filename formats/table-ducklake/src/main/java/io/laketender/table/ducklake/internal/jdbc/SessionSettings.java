package io.laketender.table.ducklake.internal.jdbc;

import static java.util.stream.Collectors.joining;

import io.laketender.core.UnsupportedTableException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Sets, for one transaction, each setting of the database that shapes a value or a wait. */
final class SessionSettings {
  private static final Duration LONGEST_READING = Duration.ofMinutes(30);
  private static final Duration LONGEST_IDLE_READING = Duration.ofMinutes(5);
  private static final Duration LONGEST_WRITING = Duration.ofMinutes(5);

  private static final Map<String, String> POSTGRES_VALUES =
      Map.of(
          "search_path", "pg_catalog, pg_temp",
          "extra_float_digits", "3",
          "DateStyle", "ISO, YMD",
          "IntervalStyle", "postgres",
          "TimeZone", "UTC",
          "bytea_output", "hex",
          "standard_conforming_strings", "on",
          // A policy that hides rows would make live files look like orphans; this makes it fail.
          "row_security", "off");

  /** DuckDB spells a moment by these, and rounds off a zone's historic offsets. */
  static final Map<String, String> DUCKDB_VALUES =
      Map.of("TimeZone", "UTC", "Calendar", "gregorian");

  private SessionSettings() {}

  /** Returns what puts the connection's own settings back, once the transaction has ended. */
  static Runnable apply(Sql sql, Access access, Deadlines deadlines) {
    return switch (sql.dialect()) {
      case POSTGRES -> {
        applyToPostgres(sql, access, deadlines);
        yield () -> {};
      }
      case DUCKDB -> sql.once("session settings", () -> applyToDuckDb(sql));
      case SQLITE -> () -> {};
    };
  }

  private static void applyToPostgres(Sql sql, Access access, Deadlines deadlines) {
    boolean reading = access == Access.READ;
    Duration whole = reading ? LONGEST_READING : LONGEST_WRITING;
    Duration idle = reading ? LONGEST_IDLE_READING : deadlines.idle();
    Map<String, Object> values = new HashMap<>(POSTGRES_VALUES);
    // Others queue behind a lock that is waited for.
    values.put("lock_timeout", access == Access.ASIDE ? "50ms" : "1s");
    // With these the server frees the locks of a run that has frozen or lost its network.
    values.put("idle_in_transaction_session_timeout", idle.toMillis());
    values.put("tcp_user_timeout", idle.toMillis());
    values.put("statement_timeout", whole.toMillis());
    values.put("transaction_timeout", whole.toMillis());
    // Older servers lack some of these. A commit must be durable, since files are deleted after it.
    sql.execute(
        """
        SET TRANSACTION ISOLATION LEVEL %s;
        SELECT pg_catalog.set_config(name, value, true) FROM (VALUES %s) AS wanted (name, value)
        WHERE pg_catalog.current_setting(name, true) IS NOT NULL;
        SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'
        """
            .formatted(
                reading ? "REPEATABLE READ READ ONLY" : "READ COMMITTED",
                values.entrySet().stream()
                    .map(value -> "('%s', '%s')".formatted(value.getKey(), value.getValue()))
                    .collect(joining(", "))));
  }

  /** These matter for the database of an embedder; one that Laketender opens has them right. */
  private static Runnable applyToDuckDb(Sql sql) {
    Map<String, String> own = new HashMap<>();
    sql.query(
        """
        SELECT current_setting('TimeZone') AS "TimeZone", current_setting('Calendar') AS "Calendar",
          current_setting('default_order') ILIKE 'desc%' AS descending
        """,
        row -> {
          if (row.flag("descending")) {
            throw new UnsupportedTableException(
                "the catalog's DuckDB has default_order set to descending; reset it");
          }
          for (String name : DUCKDB_VALUES.keySet()) {
            own.put(name, row.text(name));
          }
          return own;
        });
    own.entrySet().removeAll(DUCKDB_VALUES.entrySet());
    own.keySet().forEach(name -> set(sql, name, DUCKDB_VALUES.getOrDefault(name, "")));
    return () -> own.forEach((name, value) -> set(sql, name, value));
  }

  private static void set(Sql sql, String name, String value) {
    sql.execute("SET SESSION %s = '%s'".formatted(name, value.replace("'", "''")));
  }
}
