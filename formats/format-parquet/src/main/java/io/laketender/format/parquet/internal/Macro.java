package io.laketender.format.parquet.internal;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scalar macro of the lake, which a sort key may call. */
public record Macro(String name, List<Overload> overloads) {
  /** One list of parameters, and the DuckDB SQL that it stands for. */
  public record Overload(List<Parameter> parameters, String body) {
    private String sql() {
      return parameters.stream().map(Parameter::sql).collect(joining(", ", "(", ")"))
          + " AS ("
          + body
          + "\n)";
    }
  }

  /**
   * A parameter, with types as the catalog spells them.
   *
   * @param type null if any is taken
   * @param defaultType null if there is no default
   */
  public record Parameter(
      String name,
      @Nullable String type,
      @Nullable String defaultValue,
      @Nullable String defaultType) {
    private String sql() {
      return Sql.identifier(name)
          + (type == null ? "" : " " + Sql.type(Column.of(0, name, type)))
          + (defaultType == null
              ? ""
              : " := " + Sql.cast(Sql.literal(defaultValue), Column.of(0, name, defaultType)));
    }
  }

  String definition() {
    return "CREATE OR REPLACE TEMP MACRO "
        + Sql.identifier(name)
        + overloads.stream().map(Overload::sql).collect(joining(", "));
  }
}
