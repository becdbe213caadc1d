package io.laketender.table.ducklake.internal.catalog;

import static java.util.stream.Collectors.joining;

import io.laketender.core.InvalidOptionException;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The table option {@code skip_stats_columns}, which is stored as ids so as to survive a rename.
 */
public final class SkippedStatistics {
  private static final Pattern ID = Pattern.compile("\\d{1,18}");

  private record Field(
      long id, @Nullable Long parentId, String name, String type, boolean isCurrent) {}

  private SkippedStatistics() {}

  /** The ids of the columns, and of all fields within them, that get no bounds. */
  public static Set<Long> of(Session session, LakeTable table) {
    Map<String, String> stored = session.settings().storedAt(Scope.table(table.id()));
    List<Long> ids =
        ID.matcher(stored.getOrDefault(StoredOptions.SKIP_STATS_COLUMNS.name(), ""))
            .results()
            .map(id -> Long.valueOf(id.group()))
            .toList();
    return ids.isEmpty() ? Set.of() : withFields(ids, fields(session.sql(), table));
  }

  /** What to store for these names of columns, which are separated by commas. */
  public static String idsOf(Sql sql, LakeTable table, String names) {
    List<Field> fields = fields(sql, table).stream().filter(Field::isCurrent).toList();
    return Arrays.stream(names.split(",", -1))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .map(name -> String.valueOf(skippable(sql, table, fields, name)))
        .distinct()
        .collect(joining(","));
  }

  private static long skippable(Sql sql, LakeTable table, List<Field> fields, String name) {
    long id =
        fields.stream()
            .filter(field -> field.parentId() == null && field.name().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidOptionException(
                        "%s has no column '%s'; give names of its columns, separated by commas"
                            .formatted(table.name(), name)))
            .id();
    Set<Long> within = withFields(List.of(id), fields);
    List<Long> partitionKeys =
        sql.numbers(
            "SELECT column_id AS value FROM {partition_column} c JOIN {partition_info} p ON"
                + " p.partition_id = c.partition_id WHERE c.table_id = ? AND p.end_snapshot IS"
                + " NULL",
            table.id());
    if (partitionKeys.contains(id)
        || fields.stream()
            .anyMatch(
                field -> within.contains(field.id()) && field.type().matches("variant|geometry"))) {
      throw new InvalidOptionException(
          "DuckLake needs the statistics of '%s', which is a partition key or holds a variant or geometry; leave it out"
              .formatted(name));
    }
    return id;
  }

  /** A field has a higher id than its parent, so one pass in order of id finds them all. */
  private static Set<Long> withFields(List<Long> ids, List<Field> fields) {
    Set<Long> all = new HashSet<>(ids);
    for (Field field : fields) {
      if (all.contains(field.parentId())) {
        all.add(field.id());
      }
    }
    return all;
  }

  private static List<Field> fields(Sql sql, LakeTable table) {
    return sql.query(
        "SELECT column_id, parent_column, column_name, column_type, end_snapshot FROM {column}"
            + " WHERE table_id = ? ORDER BY column_id",
        row ->
            new Field(
                row.number("column_id"),
                row.optionalNumber("parent_column"),
                row.text("column_name"),
                row.text("column_type"),
                row.optionalNumber("end_snapshot") == null),
        table.id());
  }
}
