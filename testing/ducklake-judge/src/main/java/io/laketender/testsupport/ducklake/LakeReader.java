package io.laketender.testsupport.ducklake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads an unencrypted lake the way the DuckLake extension does, quirks included, without the
 * extension. The rules are in {@code rows.sql} and {@code changes.sql}.
 */
public final class LakeReader {
  private static final List<String> ROW_COLUMNS = List.of("rowid", "snapshot_id");
  private static final List<String> CHANGE_COLUMNS = List.of("snapshot_id", "rowid", "change_type");
  private static final String EMPTY_MD5 = "d41d8cd98f00b204e9800998ecf8427e";

  private LakeReader() {}

  /** Every table's rows and changes at every retained snapshot. */
  public static History history(TestLake lake) {
    Catalog catalog = new Catalog(lake);
    Map<History.View, RowSet> rows = new HashMap<>();
    Map<History.View, RowSet> changes = new HashMap<>();
    try (Database duckDb = Database.scratch()) {
      for (long tableId : catalog.tableIds()) {
        TableContents contents = new TableContents(duckDb, catalog, tableId);
        catalog.snapshotsOf(tableId).stream()
            .collect(Collectors.groupingBy(snapshot -> catalog.fields(tableId, snapshot)))
            .forEach(
                (fields, snapshots) -> {
                  contents.render(fields, Collections.max(snapshots));
                  duckDb.execute(
                      "TRUNCATE ranges; INSERT INTO ranges SELECT s, s FROM unnest(%s) AS t(s)"
                          .formatted(snapshots));
                  digest(duckDb, "rows.sql", ROW_COLUMNS, fields)
                      .forEach(
                          (snapshot, set) -> rows.put(new History.View(snapshot, tableId), set));
                  digest(duckDb, "changes.sql", CHANGE_COLUMNS, fields)
                      .forEach(
                          (snapshot, set) -> changes.put(new History.View(snapshot, tableId), set));
                });
      }
    }
    return new History(rows, changes);
  }

  /** By table id, the change feed from the table's first retained snapshot to its last. */
  public static Map<Long, RowSet> wholeFeeds(TestLake lake) {
    Catalog catalog = new Catalog(lake);
    Map<Long, RowSet> feeds = new TreeMap<>();
    try (Database duckDb = Database.scratch()) {
      for (long tableId : catalog.tableIds()) {
        List<Long> snapshots = catalog.snapshotsOf(tableId);
        if (!snapshots.isEmpty()) {
          long last = Collections.max(snapshots);
          List<Field> fields = catalog.fields(tableId, last);
          new TableContents(duckDb, catalog, tableId).render(fields, last);
          duckDb.execute("INSERT INTO ranges VALUES (%d, %d)".formatted(snapshots.get(0), last));
          feeds.put(
              tableId,
              requireNonNull(digest(duckDb, "changes.sql", CHANGE_COLUMNS, fields).get(last)));
        }
      }
    }
    return feeds;
  }

  static String script(String name) {
    try (InputStream resource = requireNonNull(LakeReader.class.getResourceAsStream(name))) {
      return new String(resource.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Map<Long, RowSet> digest(
      Database duckDb, String script, List<String> leading, List<Field> fields) {
    List<String> columns =
        Stream.concat(leading.stream(), fields.stream().map(Field::name)).toList();
    String sql =
        "SELECT until, %s FROM ranges LEFT JOIN (SELECT *, true AS present FROM (%s)) USING (until)"
            + " GROUP BY until";
    Map<Long, RowSet> sets = new HashMap<>();
    for (Row row : duckDb.query(sql.formatted(DIGEST, script(script)))) {
      sets.put(row.number("until"), rowSet(columns, row));
    }
    return sets;
  }

  /** Aggregates over {@code line} and {@code present} that {@link #rowSet} reads. */
  static final String DIGEST =
      """
      count(present) AS count, count(line) AS readable,
      md5(string_agg(line, chr(10) ORDER BY line)) AS md5,
      CASE WHEN count(line) <= 100 THEN string_agg(replace(line, chr(31), '|'), chr(30)) END AS lines
      """;

  static RowSet rowSet(List<String> columns, Row digest) {
    if (digest.number("readable") < digest.number("count")) {
      return RowSet.UNREADABLE;
    }
    String lines = digest.optionalText("lines");
    return new RowSet(
        columns,
        digest.number("count"),
        Objects.requireNonNullElse(digest.optionalText("md5"), EMPTY_MD5),
        lines == null ? List.of() : List.of(lines.split("\u001e", -1)));
  }
}
