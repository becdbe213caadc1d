package io.laketender.format.lance.internal.schema;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.proto.SchemaRecord;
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
      if (leaf.field().isFirstBlobFormat() && (leaf.hasLists() || leaf.fanOut() > 1)) {
        throw new UnsupportedTableException("the blobs in the list " + leaf + " are not supported");
      }
      if (leaf.field().isFirstBlobFormat() && version == FileVersion.V2_2) {
        throw new UnsupportedTableException(
            "Lance does not support the first-format blobs of "
                + leaf
                + " in file version 2.2; use 2.1");
      }
      // Lance 7 aborts when a read meets only empty lists in such a page, and merging moves the
      // pages' boundaries.
      if (leaf.hasLists() && leaf.field().isPacked() && leaf.shape().isVariable()) {
        throw new UnsupportedTableException(
            "the packed struct "
                + leaf
                + " has strings and lies in a list, which Lance does not read reliably");
      }
      FileVersion oldest = oldestHolding(leaf);
      if (version.compareTo(oldest) < 0) {
        throw new UnsupportedTableException(
            "the field "
                + leaf
                + " cannot be written in file version "
                + version
                + "; it needs "
                + oldest);
      }
    }
  }

  private static FileVersion oldestHolding(Leaf leaf) {
    ValueShape shape = leaf.shape();
    boolean packed = shape.kind() == ValueShape.Kind.PACKED;
    boolean inMap =
        IntStream.range(0, leaf.layers())
            .anyMatch(layer -> leaf.field(layer).logicalType().equals("map"));
    if (inMap || leaf.fanOut() > 1 || (packed && shape.isVariable())) {
      return FileVersion.V2_2;
    }
    if (shape.kind() == ValueShape.Kind.EMPTY_STRUCT || (packed && leaf.hasLists())) {
      return FileVersion.V2_1;
    }
    // In 0.1 a dictionary's entries live in the manifest, apart from its keys.
    return packed || shape.isDictionary() ? FileVersion.V2_0 : FileVersion.V0_1;
  }

  /** Throws if a field holds blobs, whose bytes Arrow batches do not carry. */
  public TableSchema withoutBlobs() {
    for (Leaf leaf : leaves) {
      if (leaf.field().isBlob()) {
        throw new UnsupportedTableException(
            "the blobs of "
                + leaf
                + " cannot be read or written as Arrow batches; leave that field out");
      }
    }
    return this;
  }
}
