package io.laketender.format.lance.internal.schema;

import com.google.protobuf.ByteString;
import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A field with the fields below it.
 *
 * @see <a href="https://lance.org/format/table/schema/">Schema</a>
 */
public record FieldNode(FieldRecord record, List<FieldNode> children) {
  private static final int MAX_DEPTH = 40;
  private static final String FIXED_STRUCTS = "fixed_size_list:struct:";

  /** The top-level fields of a schema. */
  public static List<FieldNode> treeOf(SchemaRecord schema) {
    Map<Integer, List<FieldRecord>> byParent =
        schema.getFieldsList().stream().collect(Collectors.groupingBy(FieldRecord::getParentId));
    List<FieldNode> roots = childrenOf(-1, byParent, 0);
    if (roots.stream().flatMap(FieldNode::withDescendants).count() != schema.getFieldsCount()) {
      throw new UnsupportedTableException("the schema's fields do not form a tree");
    }
    return roots;
  }

  private static List<FieldNode> childrenOf(
      int parentId, Map<Integer, List<FieldRecord>> byParent, int depth) {
    if (depth > MAX_DEPTH) {
      throw new UnsupportedTableException("the schema nests deeper than " + MAX_DEPTH + " levels");
    }
    // Removing each list as it is used keeps a repeated id from multiplying the tree.
    return Objects.requireNonNullElse(byParent.remove(parentId), List.<FieldRecord>of()).stream()
        .map(field -> new FieldNode(field, childrenOf(field.getId(), byParent, depth + 1)))
        .toList();
  }

  public int id() {
    return record.getId();
  }

  public String logicalType() {
    return record.getLogicalType();
  }

  public boolean isList() {
    return logicalType().startsWith("list")
        || logicalType().startsWith("large_list")
        || logicalType().equals("map");
  }

  /** The size of a list's offsets in Arrow. */
  public int offsetBytes() {
    return logicalType().startsWith("large_") ? 8 : 4;
  }

  public boolean isStruct() {
    return logicalType().equals("struct");
  }

  /** Whether this is a struct whose members are stored together, row by row, in one column. */
  public boolean isPacked() {
    return isStruct()
        && Stream.of("packed", "lance-encoding:packed")
            .anyMatch(
                key ->
                    record
                        .getMetadataOrDefault(key, ByteString.EMPTY)
                        .toStringUtf8()
                        .equalsIgnoreCase("true"));
  }

  /** Whether this field's values lie outside its pages. */
  public boolean isBlob() {
    return record.containsMetadata("lance-encoding:blob")
        || record
            .getMetadataOrDefault("ARROW:extension:name", ByteString.EMPTY)
            .toStringUtf8()
            .equals("lance.blob.v2");
  }

  /** Whether this is a blob field of plain bytes, rather than the struct of the second format. */
  public boolean isFirstBlobFormat() {
    return isBlob() && !isStruct();
  }

  /** Whether this field's column holds values. */
  public boolean isLeaf() {
    return children.isEmpty() || isPacked() || isBlob();
  }

  /** The structs in each value of a fixed-size list of structs, and 1 for any other field. */
  public int fanOut() {
    return logicalType().startsWith(FIXED_STRUCTS)
        ? Integer.parseInt(logicalType().substring(FIXED_STRUCTS.length()))
        : 1;
  }

  public Optional<String> metadata(String key) {
    return Optional.ofNullable(record.getMetadataMap().get(key)).map(ByteString::toStringUtf8);
  }

  /** This field and all below it, parents first. */
  public Stream<FieldNode> withDescendants() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(FieldNode::withDescendants));
  }
}
