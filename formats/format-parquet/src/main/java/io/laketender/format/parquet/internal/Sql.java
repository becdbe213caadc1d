package io.laketender.format.parquet.internal;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names, values and types as DuckDB SQL. */
final class Sql {
  private Sql() {}

  static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String literal(@Nullable Object value) {
    return value == null ? "NULL" : "'" + value.toString().replace("'", "''") + "'";
  }

  static String list(Stream<? extends @Nullable Object> values) {
    return values.map(Sql::literal).collect(joining(", ", "[", "]"));
  }

  /** What a column is called between reading and writing, where a user's names could collide. */
  static String working(Column column) {
    return identifier("laketender#" + column.id());
  }

  static String cast(String expression, Column column) {
    return "CAST(" + expression + " AS " + type(column) + ")";
  }

  static String type(Column column) {
    List<Column> children = column.children();
    return switch (column.type()) {
      case "struct" ->
          children.stream()
              .map(child -> identifier(child.name()) + " " + type(child))
              .collect(joining(", ", "STRUCT(", ")"));
      case "list" -> type(children.get(0)) + "[]";
      case "map" -> "MAP(" + type(children.get(0)) + ", " + type(children.get(1)) + ")";
      default -> ScalarType.sqlName(column);
    };
  }
}
