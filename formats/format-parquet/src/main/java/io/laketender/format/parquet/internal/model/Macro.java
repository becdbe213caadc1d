package io.laketender.format.parquet.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scalar macro of the lake, which a sort key may call. */
public record Macro(String name, List<Overload> overloads) {
  /** One list of parameters, and the DuckDB SQL that it stands for. */
  public record Overload(List<Parameter> parameters, String body) {}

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
      @Nullable String defaultType) {}
}
