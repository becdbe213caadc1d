package io.laketender.format.parquet.internal;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * A field as a file holds it.
 *
 * @param children a struct's fields, a list's element, or a map's key and value
 */
record StoredField(SchemaElement element, List<StoredField> children) {
  /** The root of a footer's schema. */
  static StoredField of(List<SchemaElement> schema) {
    StoredField root = parse(schema.iterator());
    return new StoredField(root.element, root.children.stream().map(StoredField::asField).toList());
  }

  /** How a relation with these columns looks. */
  static StoredField of(Column column) {
    return new StoredField(
        new SchemaElement(column.name()).setField_id(Math.toIntExact(column.id())),
        column.children().stream().map(StoredField::of).toList());
  }

  String name() {
    return element.getName();
  }

  boolean childrenHaveIds() {
    return children.stream().anyMatch(child -> child.element.isSetField_id());
  }

  OptionalInt indexOf(long fieldId) {
    return indexWhere(
        child -> child.element.isSetField_id() && child.element.getField_id() == fieldId);
  }

  OptionalInt indexOf(String name) {
    OptionalInt exact = indexWhere(child -> child.name().equals(name));
    return exact.isPresent() ? exact : indexWhere(child -> child.name().equalsIgnoreCase(name));
  }

  private OptionalInt indexWhere(Predicate<StoredField> test) {
    return IntStream.range(0, children.size())
        .filter(index -> test.test(children.get(index)))
        .findFirst();
  }

  private static StoredField parse(Iterator<SchemaElement> elements) {
    SchemaElement element = elements.next();
    List<StoredField> children = new ArrayList<>();
    for (int index = 0; index < element.getNum_children(); index++) {
      children.add(parse(elements));
    }
    return new StoredField(element, children);
  }

  /** A repeated field outside a list or map is a list of itself. */
  private StoredField asField() {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED
        ? new StoredField(element, List.of(collapsed()))
        : collapsed();
  }

  /** Drops the repeated level, by the format's rules for lists of two and of three levels. */
  private StoredField collapsed() {
    ConvertedType converted = element.getConverted_type();
    boolean isMap = converted == ConvertedType.MAP || converted == ConvertedType.MAP_KEY_VALUE;
    if (children.size() != 1 || (!isMap && converted != ConvertedType.LIST)) {
      return new StoredField(element, children.stream().map(StoredField::asField).toList());
    }
    StoredField repeated = children.get(0);
    boolean isElement =
        !isMap
            && (repeated.children.size() != 1
                || repeated.name().equals("array")
                || repeated.name().equals(name() + "_tuple"));
    return new StoredField(
        element,
        isElement
            ? List.of(repeated.collapsed())
            : repeated.children.stream().map(StoredField::asField).toList());
  }
}
