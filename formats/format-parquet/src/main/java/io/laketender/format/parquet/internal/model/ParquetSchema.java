package io.laketender.format.parquet.internal.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** The footer schema that DuckDB gives a list of columns. */
public final class ParquetSchema {
  private ParquetSchema() {}

  /** Empty if a column's form is one that only DuckDB writes. */
  public static Optional<List<SchemaElement>> of(List<Column> columns) {
    if (columns.stream()
        .flatMap(Column::leaves)
        .anyMatch(leaf -> ScalarType.parquetForm(leaf).isEmpty())) {
      return Optional.empty();
    }
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(group("schema", FieldRepetitionType.REQUIRED, columns.size()));
    columns.forEach(column -> add(column, column.name(), FieldRepetitionType.OPTIONAL, schema));
    return Optional.of(schema);
  }

  /** Whether two schemas differ at most in that the stored one requires some optional fields. */
  public static boolean fits(List<SchemaElement> stored, List<SchemaElement> wanted) {
    return stored.size() == wanted.size()
        && IntStream.range(1, stored.size())
            .allMatch(
                index ->
                    samePlace(stored.get(index), wanted.get(index))
                        && sameType(stored.get(index), wanted.get(index)));
  }

  static boolean sameType(SchemaElement left, SchemaElement right) {
    return left.getType() == right.getType()
        && left.getType_length() == right.getType_length()
        && left.getConverted_type() == right.getConverted_type()
        && left.getPrecision() == right.getPrecision()
        && left.getScale() == right.getScale()
        && Objects.equals(refinement(left), refinement(right));
  }

  private static boolean samePlace(SchemaElement stored, SchemaElement wanted) {
    return stored.getName().equals(wanted.getName())
        && stored.getField_id() == wanted.getField_id()
        && stored.getNum_children() == wanted.getNum_children()
        && (stored.getRepetition_type() == wanted.getRepetition_type()
            || (stored.getRepetition_type() == FieldRepetitionType.REQUIRED
                && wanted.getRepetition_type() == FieldRepetitionType.OPTIONAL));
  }

  /** The logical type, where it says more than the converted one. */
  private static @Nullable LogicalType refinement(SchemaElement element) {
    LogicalType logical = element.getLogicalType();
    return logical != null
            && (!element.isSetConverted_type() || logical.isSetTIME() || logical.isSetTIMESTAMP())
        ? logical
        : null;
  }

  private static void add(
      Column column, String name, FieldRepetitionType repetition, List<SchemaElement> schema) {
    int id = Math.toIntExact(column.id());
    List<Column> children = column.children();
    switch (column.type()) {
      case "struct" -> {
        schema.add(group(name, repetition, children.size()).setField_id(id));
        children.forEach(child -> add(child, child.name(), FieldRepetitionType.OPTIONAL, schema));
      }
      case "list" -> {
        schema.add(
            group(name, repetition, 1).setField_id(id).setConverted_type(ConvertedType.LIST));
        schema.add(group("list", FieldRepetitionType.REPEATED, 1));
        add(children.get(0), "element", FieldRepetitionType.OPTIONAL, schema);
      }
      case "map" -> {
        schema.add(group(name, repetition, 1).setField_id(id).setConverted_type(ConvertedType.MAP));
        schema.add(group("key_value", FieldRepetitionType.REPEATED, 2));
        add(children.get(0), "key", FieldRepetitionType.REQUIRED, schema);
        add(children.get(1), "value", FieldRepetitionType.OPTIONAL, schema);
      }
      default ->
          schema.add(
              ScalarType.parquetForm(column)
                  .orElseThrow()
                  .setName(name)
                  .setField_id(id)
                  .setRepetition_type(repetition));
    }
  }

  private static SchemaElement group(String name, FieldRepetitionType repetition, int children) {
    return new SchemaElement(name).setRepetition_type(repetition).setNum_children(children);
  }
}
