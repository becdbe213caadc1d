package io.laketender.format.lance.internal.schema;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.FileVersion;
import io.laketender.format.lance.proto.SchemaRecord;
import java.util.List;
import java.util.stream.IntStream;

/** A schema as stored, as a tree, and as leaves in the order of their columns. */
public record TableSchema(SchemaRecord record, List<FieldNode> roots, List<Leaf> leaves) {
  public static TableSchema of(SchemaRecord record) {
    List<FieldNode> roots = FieldNode.treeOf(record);
    return new TableSchema(record, roots, Leaf.allOf(roots));
  }

  /** Throws if a field has a type that files of this version cannot hold. */
  public void requireFits(FileVersion version) {
    for (Leaf leaf : leaves) {
      boolean packed = leaf.shape().kind() == ValueShape.Kind.PACKED;
      boolean needsNewest =
          leaf.fanOut() > 1
              || (packed && leaf.shape().isVariable())
              || IntStream.range(0, leaf.layers())
                  .anyMatch(layer -> leaf.field(layer).logicalType().equals("map"));
      boolean needsLevels = leaf.shape().kind() == ValueShape.Kind.EMPTY_STRUCT;
      if ((needsNewest && version != FileVersion.V2_2)
          || (needsLevels && !version.isStructural())) {
        throw new UnsupportedTableException(
            "file version " + version + " cannot hold the field " + leaf + "; use 2.2");
      }
    }
  }
}
