package io.laketender.format.parquet.internal.model;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table column, or a field within one.
 *
 * @param id the Parquet field id
 * @param type as the catalog spells it, such as {@code int32}, {@code decimal(9,2)} or {@code list}
 * @param initialDefault the value, as text, of rows that were written before the column existed
 * @param children a struct's fields, a list's element, or a map's key and value
 */
public record Column(
    long id, String name, String type, @Nullable String initialDefault, List<Column> children) {
  public Column {
    type = type.toLowerCase(Locale.ROOT);
    children = List.copyOf(children);
  }

  public static Column of(long id, String name, String type, Column... children) {
    return new Column(id, name, type, null, List.of(children));
  }

  /** This column if it holds plain values, else the fields below it that do, in order. */
  public Stream<Column> leaves() {
    return children.isEmpty() ? Stream.of(this) : children.stream().flatMap(Column::leaves);
  }
}
