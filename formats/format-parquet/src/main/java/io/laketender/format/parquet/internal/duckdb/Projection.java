package io.laketender.format.parquet.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.NameMapping;
import io.laketender.format.parquet.internal.source.StoredField;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQL that reads a table's columns from fields that were stored in another schema. */
final class Projection {
  private final StoredField root;
  private final IntFunction<String> topLevel;

  /** By column id, at every depth; null to match by field id. */
  private final @Nullable Map<Long, NameMapping> mapping;

  /**
   * Reads from a relation that {@code root} describes.
   *
   * @param topLevel the SQL for each of the root's children
   */
  Projection(StoredField root, IntFunction<String> topLevel, @Nullable List<NameMapping> mapping) {
    this.root = root;
    this.topLevel = topLevel;
    this.mapping =
        mapping == null
            ? null
            : mapping.stream()
                .flatMap(Projection::flatten)
                .collect(
                    Collectors.toMap(
                        NameMapping::columnId, entry -> entry, (first, second) -> first));
  }

  /** The column at {@code position} of the table, which matters only to a file without any ids. */
  String read(Column column, int position) {
    boolean positional = mapping == null && !root.childrenHaveIds();
    OptionalInt index =
        positional
            ? IntStream.of(position).filter(at -> at < root.children().size()).findFirst()
            : find(column, root);
    return field(column, root, index, topLevel);
  }

  private String field(
      Column column, StoredField parent, OptionalInt index, IntFunction<String> access) {
    return index.isEmpty()
        ? Sql.cast(Sql.literal(column.initialDefault()), column)
        : convert(column, parent.children().get(index.getAsInt()), access.apply(index.getAsInt()));
  }

  private OptionalInt find(Column column, StoredField parent) {
    if (mapping == null) {
      return parent.childrenHaveIds() ? parent.indexOf(column.id()) : parent.indexOf(column.name());
    }
    NameMapping entry = mapping.get(column.id());
    return entry == null ? OptionalInt.empty() : parent.indexOf(entry.sourceName());
  }

  private String convert(Column column, StoredField stored, String value) {
    if (!column.children().isEmpty()
        && stored.children().size() < (column.type().equals("map") ? 2 : 1)) {
      // Some writers store a column of nulls without a type. The cast refuses anything else.
      return Sql.cast(value, column);
    }
    String item = "item" + column.id();
    return Sql.cast(
        switch (column.type()) {
          case "struct" ->
              column.children().stream()
                  .map(
                      child ->
                          Sql.literal(child.name())
                              + ": "
                              + field(
                                  child,
                                  stored,
                                  find(child, stored),
                                  index -> member(value, index)))
                  .collect(joining(", ", "CASE WHEN " + value + " IS NOT NULL THEN {", "} END"));
          case "list" ->
              "list_transform(%s, lambda %s: %s)"
                  .formatted(value, item, child(column, stored, 0, item));
          case "map" ->
              "map_from_entries(list_transform(map_entries(%s), lambda %s: row(%s, %s)))"
                  .formatted(
                      value,
                      item,
                      child(column, stored, 0, member(item, 0)),
                      child(column, stored, 1, member(item, 1)));
          default -> value;
        },
        column);
  }

  private String child(Column column, StoredField stored, int index, String value) {
    return convert(column.children().get(index), stored.children().get(index), value);
  }

  private static String member(String struct, int index) {
    return "struct_extract_at(" + struct + ", " + (index + 1) + ")";
  }

  private static Stream<NameMapping> flatten(NameMapping entry) {
    return Stream.concat(Stream.of(entry), entry.children().stream().flatMap(Projection::flatten));
  }
}
