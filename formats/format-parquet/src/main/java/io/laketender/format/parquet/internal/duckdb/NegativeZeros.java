package io.laketender.format.parquet.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.laketender.format.parquet.internal.model.Column;
import java.util.ArrayList;
import java.util.List;

/** DuckDB's Parquet dictionaries take -0.0 and 0.0 for one value; this finds where that matters. */
final class NegativeZeros {
  private NegativeZeros() {}

  /** The columns of {@code relation}, by their working names, that hold a -0.0 at any depth. */
  static List<Column> in(Workspace workspace, String relation, List<Column> columns) {
    List<Column> floats = columns.stream().filter(NegativeZeros::hasFloat).toList();
    if (floats.isEmpty()) {
      return floats;
    }
    String found =
        floats.stream()
            .map(column -> "bool_or(" + test(column, Sql.working(column)) + ")")
            .collect(joining(", "));
    return workspace
        .query(
            "SELECT " + found + " FROM " + relation,
            row -> {
              List<Column> affected = new ArrayList<>();
              for (int index = 0; index < floats.size(); index++) {
                if (row.getBoolean(index + 1)) {
                  affected.add(floats.get(index));
                }
              }
              return affected;
            })
        .get(0);
  }

  private static boolean hasFloat(Column column) {
    return column.leaves().anyMatch(leaf -> leaf.type().startsWith("float"));
  }

  private static String test(Column column, String value) {
    if (!hasFloat(column)) {
      return "false";
    }
    List<Column> children = column.children();
    return switch (column.type()) {
      case "struct" ->
          children.stream()
              .map(child -> test(child, Sql.field(value, child.name())))
              .collect(joining(" OR "));
      case "list" -> any(children.get(0), value);
      case "map" ->
          any(children.get(0), "map_keys(" + value + ")")
              + " OR "
              + any(children.get(1), "map_values(" + value + ")");
      default -> "(%1$s = 0 AND signbit(%1$s))".formatted(value);
    };
  }

  private static String any(Column element, String list) {
    String item = "item" + element.id();
    return "len(list_filter(%s, lambda %s: %s)) > 0".formatted(list, item, test(element, item));
  }
}
