package io.laketender.format.parquet.internal.source;

import io.laketender.format.parquet.internal.model.Column;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * A field as a file holds it.
 *
 * @param children a struct's fields, a list's element, or a map's key and value
 */
public record StoredField(SchemaElement element, List<StoredField> children) {
  /** The root of a footer's schema. */
  public static StoredField of(List<SchemaElement> schema) {
    StoredField root = parse(schema.iterator());
    return new StoredField(root.element, root.fields());
  }

  /** How a relation with these columns looks. */
  public static StoredField of(Column column) {
    return new StoredField(
        new SchemaElement(column.name()).setField_id(Math.toIntExact(column.id())),
        column.children().stream().map(StoredField::of).toList());
  }

  public String name() {
    return element.getName();
  }

  public boolean childrenHaveIds() {
    return children.stream().anyMatch(child -> child.element.isSetField_id());
  }

  public OptionalInt indexOf(long fieldId) {
    return indexWhere(
        child -> child.element.isSetField_id() && child.element.getField_id() == fieldId);
  }

  public OptionalInt indexOf(String name) {
    OptionalInt exact = indexWhere(child -> child.name().equals(name));
    return exact.isPresent() ? exact : indexWhere(child -> child.name().equalsIgnoreCase(name));
  }

  private OptionalInt indexWhere(Predicate<StoredField> test) {
    for (int index = 0; index < children.size(); index++) {
      if (test.test(children.get(index))) {
        return OptionalInt.of(index);
      }
    }
    return OptionalInt.empty();
  }

  private static StoredField parse(Iterator<SchemaElement> elements) {
    SchemaElement element = elements.next();
    List<StoredField> children = new ArrayList<>();
    for (int index = 0; index < element.getNum_children(); index++) {
      children.add(parse(elements));
    }
    return new StoredField(element, children);
  }

  /** Drops the repeated level of lists and maps. A repeated field outside them is a list itself. */
  private StoredField asField() {
    if (element.getRepetition_type() == FieldRepetitionType.REPEATED) {
      return new StoredField(element, List.of(asElement()));
    }
    ConvertedType converted = element.getConverted_type();
    if (children.size() == 1 && converted == ConvertedType.LIST) {
      return new StoredField(element, List.of(children.get(0).asElement()));
    }
    boolean isMap = converted == ConvertedType.MAP || converted == ConvertedType.MAP_KEY_VALUE;
    return new StoredField(
        element, children.size() == 1 && isMap ? children.get(0).fields() : fields());
  }

  /** Unlike the format's rules for old lists, DuckDB looks through any repeated group of one. */
  private StoredField asElement() {
    return children.size() == 1 ? children.get(0).asField() : new StoredField(element, fields());
  }

  private List<StoredField> fields() {
    return children.stream().map(StoredField::asField).toList();
  }
}
