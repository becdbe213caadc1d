package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.bytes.Bitmaps;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.proto.Codec;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Values of one size as they are: a bitmap for each depth of fixed-size list that has null items,
 * then the data.
 */
final class FixedLayout {
  private final Values values;
  private final ValueShape shape;
  private final List<Integer> nullableDepths;

  FixedLayout(Values values) {
    this.values = values;
    shape = values.shape();
    nullableDepths =
        IntStream.range(0, shape.dimensions().size())
            .filter(depth -> values.itemNulls(depth).any())
            .boxed()
            .toList();
  }

  Codec codec() {
    Codec codec = Codecs.flat(shape.itemBits());
    if (shape.kind() == ValueShape.Kind.PACKED) {
      List<Long> memberBits = shape.members().stream().map(member -> 8L * member.width()).toList();
      return Codec.newBuilder()
          .setPacked(Codec.Packed.newBuilder().addAllMemberBits(memberBits).setRows(codec))
          .build();
    }
    for (int depth = shape.dimensions().size() - 1; depth >= 0; depth--) {
      codec =
          Codec.newBuilder()
              .setFixedList(
                  Codec.FixedList.newBuilder()
                      .setDimension(shape.dimensions().get(depth))
                      .setHasValidity(nullableDepths.contains(depth))
                      .setItems(codec))
              .build();
    }
    return codec;
  }

  int buffers() {
    return nullableDepths.size() + 1;
  }

  long dataBits() {
    return shape.itemBits() * shape.itemsAt(shape.dimensions().size());
  }

  /** The bytes of so many values, bitmaps included. */
  long bytesFor(long count) {
    return Bitmaps.bytesFor(count * dataBits())
        + nullableDepths.stream()
            .mapToLong(depth -> Bitmaps.bytesFor(count * shape.itemsAt(depth + 1)))
            .sum();
  }

  void write(int from, int to, IntFunction<Sink> buffers) {
    int buffer = 0;
    for (int depth : nullableDepths) {
      int items = shape.itemsAt(depth + 1);
      values.itemNulls(depth).writeValidity(from * items, to * items, buffers.apply(buffer++));
    }
    buffers.apply(buffer).write(values.stored(from, to));
  }
}
