package io.laketender.format.lance.internal.arrow;

import io.laketender.format.lance.internal.bytes.Bitmaps;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.Flags;
import io.laketender.format.lance.internal.column.Nesting;
import io.laketender.format.lance.internal.column.PackedRows;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Takes one leaf's rows out of Arrow vectors. */
public final class VectorShredder {
  private VectorShredder() {}

  /** The rows of {@code leaf} in a batch whose fields have the leaf's names. */
  public static Rows shred(Leaf leaf, VectorSchemaRoot batch) {
    List<Nesting.Layer> layers = new ArrayList<>();
    FieldVector vector = named(batch.getFieldVectors(), leaf, 0);
    int slots = batch.getRowCount();
    for (int layer = 0; layer < leaf.layers() - 1; layer++) {
      Values offsets = Values.integers(leaf.field(layer).offsetBytes());
      if (leaf.isList(layer) && slots > 0) {
        offsets.addStored(
            bytes(vector.getOffsetBuffer(), (slots + 1L) * offsets.width()),
            8L * offsets.width(),
            1,
            slots + 1);
      }
      layers.add(new Nesting.Layer(slots, nulls(vector, slots), offsets));
      slots =
          offsets.count() > 0 ? (int) offsets.integer(slots) : slots * leaf.field(layer).fanOut();
      List<FieldVector> children = vector.getChildrenFromFields();
      vector = leaf.field(layer).isStruct() ? named(children, leaf, layer + 1) : children.get(0);
    }
    layers.add(Nesting.Layer.of(slots, nulls(vector, slots)));
    Rows rows = new Rows(leaf);
    Nesting.shred(layers, values(vector, leaf.shape(), slots), rows);
    return rows;
  }

  private static Values values(FieldVector vector, ValueShape shape, int count) {
    Values values = new Values(shape);
    if (count == 0
        || shape.kind() == ValueShape.Kind.NULL
        || shape.kind() == ValueShape.Kind.EMPTY_STRUCT) {
      values.addBlanks(count);
    } else if (shape.kind() == ValueShape.Kind.PACKED) {
      List<FieldVector> members = vector.getChildrenFromFields();
      PackedRows.join(
          IntStream.range(0, members.size())
              .mapToObj(i -> values(members.get(i), shape.members().get(i), count))
              .toList(),
          values);
    } else if (shape.isVariable()) {
      int width = shape.lengthBytes();
      Slice offsets = bytes(vector.getOffsetBuffer(), (count + 1L) * width);
      values.addByOffsets(
          offsets,
          width,
          bytes(vector.getDataBuffer(), offsets.range((long) count * width, width).read(width)),
          count);
    } else {
      addFixed(vector, count, values);
    }
    return values;
  }

  private static void addFixed(FieldVector vector, int count, Values values) {
    ValueShape shape = values.shape();
    FieldVector items = vector;
    for (int depth = 0; depth < shape.dimensions().size(); depth++) {
      items = items.getChildrenFromFields().get(0);
      markNulls(items, count * shape.itemsAt(depth + 1), values.itemNulls(depth));
    }
    int itemsEach = shape.itemsAt(shape.dimensions().size());
    values.addStored(
        bytes(items.getDataBuffer(), Bitmaps.bytesFor(shape.itemBits() * itemsEach * count)),
        shape.itemBits(),
        itemsEach,
        count);
  }

  private static Flags nulls(FieldVector vector, int slots) {
    Flags nulls = new Flags();
    markNulls(vector, slots, nulls);
    return nulls;
  }

  private static void markNulls(FieldVector vector, int slots, Flags nulls) {
    for (int slot = 0; slot < slots; slot++) {
      nulls.set(slot, vector.isNull(slot) ? 1 : 0);
    }
  }

  private static FieldVector named(List<FieldVector> vectors, Leaf leaf, int layer) {
    return vectors.stream()
        .filter(vector -> vector.getName().equals(leaf.field(layer).record().getName()))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("the batch has no vector for " + leaf));
  }

  private static Slice bytes(ArrowBuf buffer, long length) {
    byte[] bytes = new byte[Math.toIntExact(length)];
    buffer.getBytes(0, bytes);
    return Slice.of(bytes);
  }
}
