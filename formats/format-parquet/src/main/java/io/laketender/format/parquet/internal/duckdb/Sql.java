package io.laketender.format.parquet.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.Macro;
import io.laketender.format.parquet.internal.model.ScalarType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names, values and types as DuckDB SQL. */
public final class Sql {
  private Sql() {}

  public static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String literal(@Nullable Object value) {
    return value == null ? "NULL" : "'" + value.toString().replace("'", "''") + "'";
  }

  public static String list(Stream<? extends @Nullable Object> values) {
    return values.map(Sql::literal).collect(joining(", ", "[", "]"));
  }

  /** What a column is called between reading and writing, where a user's names could collide. */
  public static String working(Column column) {
    return identifier("laketender#" + column.id());
  }

  public static String field(String struct, String name) {
    return "struct_extract(" + struct + ", " + literal(name) + ")";
  }

  public static String cast(String expression, Column column) {
    return "CAST(" + expression + " AS " + type(column) + ")";
  }

  public static String type(Column column) {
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

  static String definition(Macro macro) {
    return "CREATE OR REPLACE TEMP MACRO "
        + identifier(macro.name())
        + macro.overloads().stream().map(Sql::overload).collect(joining(", "));
  }

  private static String overload(Macro.Overload overload) {
    return overload.parameters().stream().map(Sql::parameter).collect(joining(", ", "(", ")"))
        + " AS ("
        + overload.body()
        + "\n)";
  }

  private static String parameter(Macro.Parameter parameter) {
    String name = parameter.name();
    String type = parameter.type();
    String defaultType = parameter.defaultType();
    return identifier(name)
        + (type == null ? "" : " " + type(Column.of(0, name, type)))
        + (defaultType == null
            ? ""
            : " := " + cast(literal(parameter.defaultValue()), Column.of(0, name, defaultType)));
  }
}
