package io.laketender.testsupport.ducklake;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A field as a file or an inlined table holds it.
 *
 * @param id the table column that it gives its values to, if any
 * @param children without the repeated level that Parquet puts in lists and maps
 */
record Stored(@Nullable Long id, String name, boolean isFloat, List<Stored> children) {
  static Stored of(Field field) {
    return new Stored(
        field.id(), field.name(), false, field.children().stream().map(Stored::of).toList());
  }

  /** Consumes one subtree of the rows of {@code parquet_schema}. */
  static Stored parse(Iterator<Row> schema) {
    Row element = schema.next();
    List<Stored> children = new ArrayList<>();
    for (long left = Objects.requireNonNullElse(element.optionalNumber("num_children"), 0L);
        left > 0;
        left--) {
      children.add(parse(schema));
    }
    boolean wraps =
        "LIST".equals(element.optionalText("converted_type"))
            || "MAP".equals(element.optionalText("converted_type"));
    return new Stored(
        element.optionalNumber("field_id"),
        element.text("name"),
        "FLOAT".equals(element.optionalText("type")),
        wraps ? children.get(0).children : children);
  }

  /** The same tree with the ids that a name mapping gives it. */
  Stored mapped(List<Row> mapping, @Nullable Row self) {
    Long entry = self == null ? null : self.number("column_id");
    List<Row> below =
        mapping.stream()
            .filter(
                row ->
                    Objects.equals(row.optionalNumber("parent_column"), entry)
                        && !row.flag("is_partition"))
            .toList();
    List<Stored> renumbered = new ArrayList<>();
    for (Stored child : children) {
      renumbered.add(
          below.stream()
              .filter(row -> child.answersTo(row.text("source_name")))
              .findFirst()
              .map(row -> child.mapped(mapping, row))
              .orElse(new Stored(null, child.name, false, List.of())));
    }
    return new Stored(
        self == null ? null : self.number("target_field_id"), name, isFloat, renumbered);
  }

  boolean holdsAsFloat(long fieldId) {
    return Objects.equals(id, fieldId)
        ? isFloat
        : children.stream().anyMatch(child -> child.holdsAsFloat(fieldId));
  }

  Optional<Stored> child(long fieldId) {
    return children.stream().filter(child -> Objects.equals(child.id, fieldId)).findFirst();
  }

  /** SQL that reads {@code field} from the struct or table {@code holder}, which this describes. */
  String read(Field field, String holder) {
    return child(field.id())
        .map(child -> child.convert(field, holder + "." + Database.identifier(child.name)))
        .orElse(field.cast(Database.literal(field.initialDefault())));
  }

  private String convert(Field field, String value) {
    String item = "item" + field.id();
    return field.cast(
        switch (field.type()) {
          case "struct" ->
              "CASE WHEN %s IS NOT NULL THEN {%s} END"
                  .formatted(
                      value,
                      field.children().stream()
                          .map(
                              child ->
                                  Database.literal(child.name())
                                      + ": "
                                      + read(child, "(" + value + ")"))
                          .collect(joining(", ")));
          case "list" ->
              "[%s FOR %s IN %s]"
                  .formatted(children.get(0).convert(field.children().get(0), item), item, value);
          case "map" ->
              "map_from_entries([(%s, %s) FOR %s IN map_entries(%s)])"
                  .formatted(
                      children.get(0).convert(field.children().get(0), item + ".key"),
                      children.get(1).convert(field.children().get(1), item + ".value"),
                      item,
                      value);
          default -> value;
        });
  }

  private boolean answersTo(String sourceName) {
    return name.equalsIgnoreCase(sourceName)
        || (name.equals("element") && sourceName.equals("list"));
  }
}
