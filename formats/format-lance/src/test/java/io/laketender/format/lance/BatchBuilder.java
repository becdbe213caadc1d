package io.laketender.format.lance;

import io.laketender.format.lance.internal.bytes.Sink;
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
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/**
 * Turns the rows of every leaf into one Arrow record batch, whose fields and buffers are listed
 * parents first.
 */
final class BatchBuilder {
  private final BufferAllocator allocator;
  private final List<ArrowFieldNode> nodes = new ArrayList<>();
  private final List<ArrowBuf> buffers = new ArrayList<>();

  private BatchBuilder(BufferAllocator allocator) {
    this.allocator = allocator;
  }

  /** The caller closes the batch. */
  static ArrowRecordBatch build(List<Rows> leaves, int rows, BufferAllocator allocator) {
    BatchBuilder builder = new BatchBuilder(allocator);
    try {
      for (int i = 0; i < leaves.size(); i++) {
        Leaf leaf = leaves.get(i).leaf();
        builder.addLeaf(leaves.get(i), i == 0 ? 0 : leaf.sharedLayers(leaves.get(i - 1).leaf()));
      }
      return new ArrowRecordBatch(rows, builder.nodes, builder.buffers);
    } finally {
      builder.buffers.forEach(ArrowBuf::close);
    }
  }

  /** A parent's nulls and offsets come from its first leaf. */
  private void addLeaf(Rows rows, int firstLayer) {
    Leaf leaf = rows.leaf();
    for (int layer = firstLayer; layer < leaf.layers() - 1; layer++) {
      Nesting.Layer slots = Nesting.assemble(rows, layer);
      addNode(slots.slots(), slots.nulls());
      if (leaf.isList(layer)) {
        addBuffer(slots.offsets().resized(leaf.field(layer).offsetBytes()).data().slice());
      }
    }
    addValues(rows.values(), Nesting.assemble(rows, leaf.layers() - 1).nulls());
  }

  private void addValues(Values values, Flags nulls) {
    ValueShape shape = values.shape();
    if (shape.kind() == ValueShape.Kind.NULL) {
      nodes.add(new ArrowFieldNode(values.count(), values.count()));
      return;
    }
    addNode(values.count(), nulls);
    if (shape.kind() == ValueShape.Kind.PACKED) {
      PackedRows.split(values, shape.members()).forEach(member -> addValues(member, new Flags()));
    } else if (shape.isVariable()) {
      Sink offsets = new Sink();
      values.writeOffsets(0, values.count(), shape.lengthBytes(), 0, offsets);
      addBuffer(offsets.slice());
      addBuffer(values.data().slice());
    } else if (shape.kind() != ValueShape.Kind.EMPTY_STRUCT) {
      for (int depth = 0; depth < shape.dimensions().size(); depth++) {
        addNode(values.count() * shape.itemsAt(depth + 1), values.itemNulls(depth));
      }
      addBuffer(values.stored(0, values.count()));
    }
  }

  private void addNode(int slots, Flags nulls) {
    nodes.add(new ArrowFieldNode(slots, IntStream.range(0, nulls.extent()).map(nulls::get).sum()));
    Sink validity = new Sink();
    nulls.writeValidity(0, slots, validity);
    addBuffer(validity.slice());
  }

  private void addBuffer(Slice bytes) {
    ArrowBuf buffer = allocator.buffer(bytes.remaining());
    buffers.add(buffer);
    buffer.writeBytes(bytes.array(), bytes.position(), bytes.remaining());
  }
}
