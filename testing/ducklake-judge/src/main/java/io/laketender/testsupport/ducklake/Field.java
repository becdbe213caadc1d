package io.laketender.testsupport.ducklake;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A column of a table at some snapshot, or a field within one. */
record Field(
    long id, String name, String type, @Nullable String initialDefault, List<Field> children) {
  private static final Map<String, String> SQL_TYPES =
      Map.of("int8", "TINYINT", "float32", "FLOAT", "float64", "DOUBLE");

  String sqlType() {
    return switch (type) {
      case "list" -> children.get(0).sqlType() + "[]";
      case "map" -> "MAP(%s, %s)".formatted(children.get(0).sqlType(), children.get(1).sqlType());
      case "struct" ->
          children.stream()
              .map(child -> Database.identifier(child.name) + " " + child.sqlType())
              .collect(joining(", ", "STRUCT(", ")"));
      default -> SQL_TYPES.getOrDefault(type, type);
    };
  }

  String cast(String expression) {
    return "CAST(%s AS %s)".formatted(expression, sqlType());
  }
}
