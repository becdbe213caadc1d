package io.laketender.table.ducklake.internal.catalog;

import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A table of inlined rows or deletes that the catalog no longer lists, and that waits to be
 * dropped.
 *
 * <p>An attached DuckDB keeps the list of inlined tables for each schema version that it has used,
 * and cannot go on once it finds one of them gone. So an emptied table first only leaves the list.
 * The wait is noted in the catalog's metadata, whose unknown keys DuckDB passes over.
 *
 * @param schemaVersion the newest under which a client may have seen it listed
 */
public record RetiredTable(String name, long schemaVersion, Instant notBefore) {
  public static final String KEY_PREFIX = "laketender.retired.";

  /** For transactions that are still open on an expired snapshot, as replaced files wait too. */
  private static final Duration GRACE = Duration.ofDays(2);

  /** No other name is taken, since its table would be dropped. */
  private static final Pattern ENTRY =
      Pattern.compile(
          Pattern.quote(KEY_PREFIX)
              + "(ducklake_inlined_(?:data|delete)[_0-9]+)=(-?\\d{1,15}) (\\d{1,15})");

  public static List<RetiredTable> all(Settings settings) {
    return settings.storedAt(Scope.LAKE).entrySet().stream()
        .map(entry -> ENTRY.matcher(entry.getKey() + "=" + entry.getValue()))
        .filter(Matcher::matches)
        .map(
            entry ->
                new RetiredTable(
                    entry.group(1),
                    Long.parseLong(entry.group(2)),
                    Instant.ofEpochSecond(Long.parseLong(entry.group(3)))))
        .toList();
  }

  /** The empty inlined tables of a lake table that newer ones have replaced. */
  public static List<InlinedTable> candidates(Session session, long tableId) {
    if (!session.settings().version().allowsNewSchemaVersion()) {
      return List.of();
    }
    List<InlinedTable> tables = InlinedTable.of(session.sql(), tableId);
    return tables.stream()
        .limit(Math.max(0, tables.size() - 1))
        .filter(table -> table.tally(session.sql(), Long.MAX_VALUE).rows() == 0)
        .toList();
  }

  /** Retires the {@link #candidates}, and says whether there were any. */
  public static boolean retireEmptied(
      Session session, long tableId, long schemaVersion, Instant now) {
    List<InlinedTable> emptied = candidates(session, tableId);
    for (InlinedTable table : emptied) {
      table.unlist(session.sql());
      new RetiredTable(table.name(), schemaVersion, now.plus(GRACE)).note(session.sql());
    }
    return !emptied.isEmpty();
  }

  /** Retires all that a lake table has, once no snapshot sees it. They are due at once. */
  public static void retireAll(Sql sql, long tableId) {
    List<InlinedTable> tables = InlinedTable.of(sql, tableId);
    tables.forEach(table -> table.unlist(sql));
    Stream.concat(tables.stream().map(InlinedTable::name), Stream.of(InlinedDeletes.name(tableId)))
        .filter(sql::exists)
        .forEach(name -> new RetiredTable(name, -1, Instant.EPOCH).note(sql));
  }

  public boolean isDue(long oldestSchemaVersion, Instant now) {
    return oldestSchemaVersion > schemaVersion && !now.isBefore(notBefore);
  }

  public void drop(Sql sql) {
    forget(sql);
    if (sql.number("SELECT count(*) AS value FROM {inlined_data_tables} WHERE table_name = ?", name)
        == 0) {
      sql.execute("DROP TABLE IF EXISTS " + sql.table(name));
    }
  }

  private void note(Sql sql) {
    forget(sql);
    sql.insert(
        "{metadata} (key, value)",
        KEY_PREFIX + name,
        schemaVersion + " " + notBefore.getEpochSecond());
  }

  private void forget(Sql sql) {
    sql.execute("DELETE FROM {metadata} WHERE key = ?", KEY_PREFIX + name);
  }
}
