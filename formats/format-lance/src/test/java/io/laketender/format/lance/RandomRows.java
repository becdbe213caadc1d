package io.laketender.format.lance;

import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Fills any schema. Each field of each batch draws its own share of nulls and its own kind of
 * values, so that every encoding comes up.
 */
final class RandomRows {
  private static final double[] SHARES = {0, 0, 0, 0.01, 0.3, 0.3, 1};
  private static final String[] WORDS =
      "the lake is deep and cold über naïve 湖 tender boats drift past".split(" ");

  private final Random random;
  private final boolean nullStructs;
  private final List<ArrowFieldNode> nodes = new ArrayList<>();
  private final List<ArrowBuf> buffers = new ArrayList<>();

  private RandomRows(Random random, boolean nullStructs) {
    this.random = random;
    this.nullStructs = nullStructs;
  }

  /** The caller closes the batch. */
  static VectorSchemaRoot batch(Schema schema, int rows, Random random, FileVersion version) {
    RandomRows generator = new RandomRows(random, version.isStructural());
    schema.getFields().forEach(field -> generator.fill(field, rows));
    VectorSchemaRoot root = VectorSchemaRoot.create(schema, LanceJudge.ALLOCATOR);
    try (ArrowRecordBatch batch = new ArrowRecordBatch(rows, generator.nodes, generator.buffers)) {
      new VectorLoader(root).load(batch);
    }
    generator.buffers.forEach(ArrowBuf::close);
    return root;
  }

  private void fill(Field field, int slots) {
    ArrowType type = field.getType();
    if (type instanceof ArrowType.Null) {
      nodes.add(new ArrowFieldNode(slots, slots));
      return;
    }
    boolean nullable = field.isNullable() && (nullStructs || !(type instanceof ArrowType.Struct));
    BitSet valid = bits(slots, nullable ? 1 - share() : 1);
    nodes.add(new ArrowFieldNode(slots, slots - valid.cardinality()));
    add(Arrays.copyOf(valid.toByteArray(), (slots + 7) / 8));
    switch (type.getTypeID()) {
      case Struct -> field.getChildren().forEach(child -> fill(child, slots));
      case FixedSizeList ->
          fill(field.getChildren().get(0), slots * ((ArrowType.FixedSizeList) type).getListSize());
      case List, Map -> lists(field, slots, valid, 4);
      case LargeList -> lists(field, slots, valid, 8);
      case Utf8, Binary -> text(slots, 4);
      case LargeUtf8, LargeBinary -> text(slots, 8);
      case Bool -> add(Arrays.copyOf(bits(slots, share()).toByteArray(), (slots + 7) / 8));
      default ->
          fixed(
              slots,
              TypeLayout.getTypeLayout(type).getBufferLayouts().get(1).getTypeBitWidth() / 8,
              type);
    }
  }

  private void lists(Field field, int slots, BitSet valid, int offsetBytes) {
    double empty = share();
    int[] lengths =
        IntStream.range(0, slots)
            .map(
                i ->
                    !valid.get(i) || random.nextDouble() < empty
                        ? 0
                        : random.nextInt(700) == 0 ? 1500 : 1 + random.nextInt(3))
            .toArray();
    if (slots > 3000) {
      Arrays.setAll(lengths, i -> Math.min(lengths[i], 1));
    }
    offsets(lengths, offsetBytes);
    fill(field.getChildren().get(0), IntStream.of(lengths).sum());
  }

  private void text(int slots, int offsetBytes) {
    int words = slots > 3000 ? 6 : new int[] {1, 8, 8, 90}[random.nextInt(4)];
    IntToLongFunction seeds = numbers();
    boolean oneHuge = random.nextInt(12) == 0;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int[] lengths = new int[slots];
    for (int i = 0; i < slots; i++) {
      SplittableRandom value = new SplittableRandom(seeds.applyAsLong(i));
      byte[] text =
          value
              .ints(oneHuge && i == 0 ? 9000 : value.nextInt(words + 1), 0, WORDS.length)
              .mapToObj(word -> WORDS[word])
              .collect(Collectors.joining(" "))
              .getBytes(StandardCharsets.UTF_8);
      lengths[i] = text.length;
      bytes.writeBytes(text);
    }
    offsets(lengths, offsetBytes);
    add(bytes.toByteArray());
  }

  private void fixed(int slots, int width, ArrowType type) {
    IntToLongFunction numbers = numbers();
    byte[] data = new byte[slots * width];
    for (int i = 0; i < slots; i++) {
      long value = numbers.applyAsLong(i);
      for (int b = 0; b < Math.min(8, width); b++) {
        data[i * width + b] = (byte) (value >>> (8 * b));
      }
    }
    add(data);
  }

  /** Constant, few, in runs, ascending, narrow or anything. */
  private IntToLongFunction numbers() {
    long base = random.nextLong();
    int shift = random.nextInt(64);
    return switch (random.nextInt(7)) {
      case 0 -> i -> base;
      case 1 -> i -> base * random.nextInt(6);
      case 2 -> i -> base * (i / 300);
      case 3 -> i -> i;
      case 4 -> i -> random.nextLong() >>> shift;
      default -> i -> random.nextLong();
    };
  }

  private void offsets(int[] lengths, int width) {
    ByteBuffer offsets =
        ByteBuffer.allocate((lengths.length + 1) * width).order(ByteOrder.LITTLE_ENDIAN);
    int end = 0;
    for (int i = 0; i < lengths.length; i++) {
      end += lengths[i];
      offsets.putInt((i + 1) * width, end);
    }
    add(offsets.array());
  }

  private double share() {
    return SHARES[random.nextInt(SHARES.length)];
  }

  private BitSet bits(int count, double shareSet) {
    BitSet bits = new BitSet();
    for (int i = 0; i < count; i++) {
      bits.set(i, random.nextDouble() < shareSet);
    }
    return bits;
  }

  private void add(byte[] bytes) {
    ArrowBuf buffer = LanceJudge.ALLOCATOR.buffer(bytes.length);
    buffer.writeBytes(bytes);
    buffers.add(buffer);
  }
}
