package io.laketender.format.lance.internal.schema;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.schema.ValueShape.Kind;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the type names of a Lance schema.
 *
 * @see <a href="https://lance.org/format/table/schema/">Schema</a>
 */
public final class LogicalTypes {
  /** A fixed-size list: the item's type, then the dimension. */
  public static final Pattern FIXED_LIST = Pattern.compile("fixed_size_list:(.+):([1-9]\\d{0,7})");

  /** A dictionary: the value's type, then the key's, then whether it is ordered. */
  public static final Pattern DICTIONARY = Pattern.compile("dict:(.+):(u?int\\d+):(true|false)");

  private static final int MAX_VALUE_BYTES = 1 << 28;

  private LogicalTypes() {}

  static ValueShape shapeOf(FieldNode field) {
    if (field.isBlob()) {
      return blobReferenceShape(field);
    }
    if (field.isPacked()) {
      return ValueShape.packed(field.children().stream().map(LogicalTypes::memberShape).toList());
    }
    return shapeOf(field.logicalType());
  }

  /**
   * A position and a size; in the second format also a kind before them, and a file id and a URI
   * after.
   */
  private static ValueShape blobReferenceShape(FieldNode field) {
    ValueShape number = ValueShape.fixed(8);
    if (field.logicalType().equals("large_binary") || field.logicalType().equals("blob")) {
      return ValueShape.packed(List.of(number, number));
    }
    if (!field.isStruct()
        || !field.metadata("ARROW:extension:name").equals(Optional.of("lance.blob.v2"))) {
      throw unknown(field.logicalType() + " as a blob");
    }
    return ValueShape.packed(
        List.of(
            ValueShape.fixed(1),
            number,
            number,
            ValueShape.fixed(4),
            ValueShape.variable(Kind.TEXT, 4)));
  }

  private static ValueShape memberShape(FieldNode member) {
    ValueShape shape = shapeOf(member);
    if (!member.children().isEmpty() || shape.isDictionary() || shape.kind() == Kind.BOOLEAN) {
      throw unknown(member.logicalType() + " in a packed struct");
    }
    return shape;
  }

  private static ValueShape shapeOf(String type) {
    Matcher list = FIXED_LIST.matcher(type);
    if (list.matches()) {
      ValueShape item = shapeOf(list.group(1));
      int dimension = Integer.parseInt(list.group(2));
      if (item.width() == 0
          || item.isDictionary()
          || (long) item.width() * dimension > MAX_VALUE_BYTES) {
        throw unknown(type);
      }
      return item.inListsOf(dimension);
    }
    Matcher dictionary = DICTIONARY.matcher(type);
    if (dictionary.matches()) {
      int keyBytes = shapeOf(dictionary.group(2)).width();
      int keyBits = Math.min(31, 8 * keyBytes - (dictionary.group(2).startsWith("u") ? 0 : 1));
      return shapeOf(dictionary.group(1)).keyedBy(keyBytes, 1L << keyBits);
    }
    return scalarShape(type);
  }

  private static ValueShape scalarShape(String type) {
    String[] parts = type.split(":", -1);
    return switch (parts[0]) {
      case "null" -> ValueShape.fixed(Kind.NULL, 0);
      case "struct" -> ValueShape.fixed(Kind.EMPTY_STRUCT, 0);
      case "bool" -> ValueShape.fixed(Kind.BOOLEAN, 1);
      case "int8", "uint8" -> ValueShape.fixed(1);
      case "int16", "uint16", "halffloat", "lance.bfloat16" -> ValueShape.fixed(2);
      case "int32", "uint32", "date32", "time32" -> ValueShape.fixed(4);
      case "int64", "uint64", "date64", "time64", "duration", "timestamp" -> ValueShape.fixed(8);
      case "float" -> ValueShape.fixed(Kind.FLOAT, 4);
      case "double" -> ValueShape.fixed(Kind.FLOAT, 8);
      case "decimal" -> ValueShape.fixed(parameter(type, parts) / 8);
      case "fixed_size_binary" -> ValueShape.fixed(parameter(type, parts));
      case "string" -> ValueShape.variable(Kind.TEXT, 4);
      case "large_string" -> ValueShape.variable(Kind.TEXT, 8);
      case "binary" -> ValueShape.variable(Kind.BINARY, 4);
      case "large_binary", "json" -> ValueShape.variable(Kind.BINARY, 8);
      default -> throw unknown(type);
    };
  }

  private static int parameter(String type, String[] parts) {
    if (parts.length < 2 || !parts[1].matches("[1-9]\\d{0,7}")) {
      throw unknown(type);
    }
    return Integer.parseInt(parts[1]);
  }

  private static UnsupportedTableException unknown(String type) {
    return new UnsupportedTableException("the type '" + type + "' is not supported");
  }
}
