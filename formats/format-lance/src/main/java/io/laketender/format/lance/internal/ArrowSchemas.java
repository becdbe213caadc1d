package io.laketender.format.lance.internal;

import com.google.protobuf.ByteString;
import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.arrow.ArrowTypes;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.schema.FieldNode;
import io.laketender.format.lance.internal.schema.LogicalTypes;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Translates schemas between Lance and Arrow. A dictionary type appears in Arrow as the type of its
 * values.
 */
public final class ArrowSchemas {
  private static final int PLAIN = 1;
  private static final int VARIABLE_BINARY = 2;

  private ArrowSchemas() {}

  public static Schema toArrow(SchemaRecord schema) {
    return new Schema(
        FieldNode.treeOf(schema).stream().map(ArrowSchemas::toArrow).toList(),
        asText(schema.getMetadataMap()));
  }

  /** Numbers the fields from 0, parents first. */
  public static SchemaRecord toLance(Schema schema) {
    SchemaRecord.Builder record =
        SchemaRecord.newBuilder().putAllMetadata(asBytes(schema.getCustomMetadata()));
    schema.getFields().forEach(field -> add(field, -1, record));
    return record.build();
  }

  private static Field toArrow(FieldNode node) {
    Field typed =
        typed(node.logicalType(), node.children().stream().map(ArrowSchemas::toArrow).toList());
    FieldRecord record = node.record();
    return new Field(
        record.getName(),
        new FieldType(record.getNullable(), typed.getType(), null, asText(record.getMetadataMap())),
        typed.getChildren());
  }

  private static Field typed(String type, List<Field> children) {
    Matcher dictionary = LogicalTypes.DICTIONARY.matcher(type);
    if (dictionary.matches()) {
      return typed(dictionary.group(1), children);
    }
    Matcher list = LogicalTypes.FIXED_LIST.matcher(type);
    if (!list.matches()) {
      return new Field("item", FieldType.nullable(ArrowTypes.toArrow(type)), children);
    }
    return new Field(
        "item",
        FieldType.nullable(new ArrowType.FixedSizeList(Integer.parseInt(list.group(2)))),
        children.isEmpty() ? List.of(typed(list.group(1), children)) : children);
  }

  private static void add(Field field, int parentId, SchemaRecord.Builder schema) {
    int id = schema.getFieldsCount();
    String type = logicalType(field);
    schema
        .addFieldsBuilder()
        .setId(id)
        .setParentId(parentId)
        .setName(field.getName())
        .setLogicalType(type)
        .setNullable(field.isNullable())
        .setLegacyEncoding(
            type.matches("(large_)?(string|binary)")
                ? VARIABLE_BINARY
                : type.equals("struct") ? 0 : PLAIN)
        .putAllMetadata(asBytes(field.getMetadata()));
    if (!type.startsWith("fixed_size_list:") || type.startsWith("fixed_size_list:struct:")) {
      field.getChildren().forEach(child -> add(child, id, schema));
    }
  }

  private static String logicalType(Field field) {
    if (field.getDictionary() != null) {
      throw new UnsupportedTableException(
          "the field "
              + field.getName()
              + " must be given as plain values, not as dictionary keys");
    }
    if (field.getType() instanceof ArrowType.FixedSizeList list) {
      return "fixed_size_list:"
          + logicalType(field.getChildren().get(0))
          + ":"
          + list.getListSize();
    }
    String name = ArrowTypes.toLance(field.getType());
    return name.endsWith("list") && field.getChildren().get(0).getType() instanceof ArrowType.Struct
        ? name + ".struct"
        : name;
  }

  private static Map<String, String> asText(Map<String, ByteString> metadata) {
    return metadata.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().toStringUtf8()));
  }

  private static Map<String, ByteString> asBytes(Map<String, String> metadata) {
    return metadata.entrySet().stream()
        .collect(
            Collectors.toMap(
                Map.Entry::getKey, entry -> ByteString.copyFromUtf8(entry.getValue())));
  }
}
