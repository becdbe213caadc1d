package io.laketender.table.ducklake.internal.catalog;

import org.jspecify.annotations.Nullable;

/** What a stored option applies to: the lake, one schema or one table. */
public record Scope(@Nullable String kind, @Nullable Long id) {
  public static final Scope LAKE = new Scope(null, null);

  public static Scope schema(long id) {
    return new Scope("schema", id);
  }

  public static Scope table(long id) {
    return new Scope("table", id);
  }
}
