package io.laketender.testsupport.ducklake;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Compares what a lake's catalog says about its files with what the files hold. */
public final class StatisticsAudit {
  private static final Set<String> UNBOUNDED =
      Set.of("int128", "uint128", "interval", "timetz", "variant", "geometry");
  private static final Set<String> UNCOUNTED = Set.of("interval", "timetz");
  private static final int LONGEST_EXACT_TEXT = 250;

  private final Database duckDb;
  private final Catalog catalog;
  private final List<String> faults = new ArrayList<>();

  private StatisticsAudit(Database duckDb, Catalog catalog) {
    this.duckDb = duckDb;
    this.catalog = catalog;
  }

  /**
   * One line for each wrong size, count or bound. A file's bounds must be exact, long text apart; a
   * table's must enclose those of its files that have no deleted row.
   */
  public static List<String> faults(TestLake lake) {
    try (Database duckDb = Database.scratch()) {
      StatisticsAudit audit = new StatisticsAudit(duckDb, new Catalog(lake));
      audit.catalog.rows("data_file").forEach(audit::dataFile);
      audit.catalog.rows("delete_file").forEach(audit::deleteFile);
      return audit.faults;
    }
  }

  private void dataFile(Row file) {
    if (!hasItsSizes(file)) {
      return;
    }
    DataFileScan scan = new DataFileScan(duckDb, catalog, file);
    Row rows =
        duckDb
            .query(
                "SELECT count(*) AS count, min(%s) AS first, max(%1$s) AS last FROM %s"
                    .formatted(scan.snapshotId(), scan.from()))
            .get(0);
    expect(file, "record_count", file.number("record_count"), rows.number("count"));
    expect(file, "begin_snapshot", file.number("begin_snapshot"), rows.number("first"));
    expect(
        file,
        "partial_max",
        Objects.requireNonNullElse(
            file.optionalNumber("partial_max"), file.number("begin_snapshot")),
        rows.number("last"));
    for (Field field : catalog.fields(file.number("table_id"), file.number("begin_snapshot"))) {
      if (scan.holds(field)) {
        leaves(
            file,
            scan,
            field,
            "SELECT %s AS value FROM %s".formatted(scan.value(field), scan.from()));
      }
    }
  }

  /** A null or empty parent counts as one null of each leaf below it. */
  private void leaves(Row file, DataFileScan scan, Field field, String values) {
    List<Field> children = field.children();
    String items =
        "SELECT unnest(CASE WHEN len(%s) > 0 THEN %1$s ELSE [NULL] END) AS value FROM (%s)";
    switch (field.type()) {
      case "struct" ->
          children.forEach(
              child ->
                  leaves(
                      file,
                      scan,
                      child,
                      "SELECT struct_extract(value, %s) AS value FROM (%s)"
                          .formatted(Database.literal(child.name()), values)));
      case "list" -> leaves(file, scan, children.get(0), items.formatted("value", values));
      case "map" -> {
        leaves(file, scan, children.get(0), items.formatted("map_keys(value)", values));
        leaves(file, scan, children.get(1), items.formatted("map_values(value)", values));
      }
      default -> {
        if (!UNCOUNTED.contains(field.type())) {
          Field written = scan.asWritten(field);
          leaf(
              file,
              written,
              "SELECT %s AS value FROM (%s)".formatted(written.cast("value"), values));
        }
      }
    }
  }

  private void leaf(Row file, Field field, String values) {
    Optional<Row> stated =
        catalog.rows("file_column_stats", "data_file_id", file.number("data_file_id")).stream()
            .filter(row -> row.has("column_id", field.id()))
            .findFirst();
    if (stated.isEmpty()) {
      faults.add("%s: column %s has no statistics".formatted(file.text("path"), field.name()));
      return;
    }
    Row statistics = stated.get();
    String nan = field.type().startsWith("float") ? "isnan(value)" : "false";
    Row counts =
        duckDb
            .query(
                "SELECT count(value) AS present, count(*) - count(value) AS absent, bool_or(%s) AS nan FROM (%s)"
                    .formatted(nan, values))
            .get(0);
    expect(
        file,
        field.name() + " value_count",
        statistics.optionalNumber("value_count"),
        counts.number("present"));
    expect(
        file,
        field.name() + " null_count",
        statistics.optionalNumber("null_count"),
        counts.number("absent"));
    if (statistics.optionalText("contains_nan") != null) {
      expect(
          file,
          field.name() + " contains_nan",
          statistics.flag("contains_nan"),
          counts.flag("nan"));
    }
    if (!UNBOUNDED.contains(field.type())) {
      String comparable =
          "SELECT value FROM (%s) WHERE value IS NOT NULL AND NOT %s".formatted(values, nan);
      fileBounds(file, field, statistics, comparable);
      tableBounds(file, field, comparable, counts);
    }
  }

  private void fileBounds(Row file, Field field, Row statistics, String values) {
    String sql =
        """
        SELECT min(value)::VARCHAR || ' to ' || max(value)::VARCHAR AS bounds, CASE
          WHEN max(strlen(value::VARCHAR)) > %d OR bool_or(contains(value::VARCHAR, chr(0)))
          THEN (%s > min(value) OR %s < max(value)) IS NOT TRUE
          ELSE %2$s IS NOT DISTINCT FROM min(value) AND %3$s IS NOT DISTINCT FROM max(value) END AS sound
        FROM (%s)\
        """;
    Row actual =
        duckDb
            .query(
                sql.formatted(
                    LONGEST_EXACT_TEXT,
                    bound(field, statistics, "min_value"),
                    bound(field, statistics, "max_value"),
                    values))
            .get(0);
    if (!actual.flag("sound")) {
      faults.add(
          "%s: %s is said to span %s to %s but spans %s"
              .formatted(
                  file.text("path"),
                  field.name(),
                  statistics.optionalText("min_value"),
                  statistics.optionalText("max_value"),
                  actual.optionalText("bounds")));
    }
  }

  private void tableBounds(Row file, Field field, String values, Row counts) {
    if (!isWhollyLive(file)) {
      return;
    }
    for (Row table : catalog.rows("table_column_stats", "table_id", file.number("table_id"))) {
      if (table.has("column_id", field.id())) {
        String outside =
            "FROM (%s) WHERE value < TRY(%s) OR value > TRY(%s) LIMIT 1"
                .formatted(
                    values, bound(field, table, "min_value"), bound(field, table, "max_value"));
        if (!duckDb.query(outside).isEmpty()
            || (counts.number("absent") > 0 && denies(table, "contains_null"))
            || (counts.flag("nan") && denies(table, "contains_nan"))) {
          faults.add(
              "%s: the table's statistics leave out values of %s"
                  .formatted(file.text("path"), field.name()));
        }
      }
    }
  }

  private boolean isWhollyLive(Row file) {
    long id = file.number("data_file_id");
    return file.optionalNumber("end_snapshot") == null
        && catalog.rows("delete_file", "data_file_id", id).isEmpty()
        && catalog.rows("inlined_delete_" + file.number("table_id"), "file_id", id).isEmpty();
  }

  private static boolean denies(Row statistics, String flag) {
    return statistics.optionalText(flag) != null && !statistics.flag(flag);
  }

  private static String bound(Field field, Row statistics, String column) {
    String text = Database.literal(statistics.optionalText(column));
    return switch (field.type()) {
      case "blob" -> "unhex(%s::VARCHAR)".formatted(text);
      case "json" -> text;
      default -> field.cast(text);
    };
  }

  private void deleteFile(Row file) {
    if (hasItsSizes(file)) {
      List<Long> positions =
          duckDb.query(DeleteFileScan.positions(duckDb, catalog, file)).stream()
              .map(row -> row.number("position"))
              .toList();
      expect(file, "delete_count", file.number("delete_count"), (long) positions.size());
      expect(file, "the order of positions", positions, List.copyOf(new TreeSet<>(positions)));
    }
  }

  private boolean hasItsSizes(Row file) {
    Path path = catalog.pathOf(file);
    if (!Files.exists(path)) {
      faults.add(file.text("path") + " is missing");
      return false;
    }
    try {
      ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(path)).order(LITTLE_ENDIAN);
      expect(file, "file_size_bytes", file.number("file_size_bytes"), (long) bytes.limit());
      if (!"puffin".equals(file.optionalText("format"))
          && file.optionalNumber("footer_size") != null) {
        expect(
            file,
            "footer_size",
            file.number("footer_size"),
            (long) bytes.getInt(bytes.limit() - 8));
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void expect(Row file, String what, @Nullable Object stated, Object actual) {
    if (!actual.equals(stated)) {
      faults.add(
          "%s: %s is %s in the catalog but %s in the file"
              .formatted(file.text("path"), what, stated, actual));
    }
  }
}
