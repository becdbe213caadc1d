package io.laketender.format.lance.internal.schema;

import java.util.List;
import java.util.stream.Stream;

/**
 * How the values of a leaf are held in memory. A boolean takes a byte. A packed struct is its
 * members side by side, with a length before each that varies in size.
 *
 * @param itemBytes the size of a value, or of an item of a fixed-size list; 0 if it varies
 * @param lengthBytes the size of the offsets that the format uses for values that vary, else 0
 * @param dimensions of the fixed-size lists around the item, outermost first
 * @param keyBytes the size of the keys of a dictionary type, else 0
 * @param keyCapacity how many values those keys can tell apart
 */
public record ValueShape(
    Kind kind,
    int itemBytes,
    int lengthBytes,
    List<Integer> dimensions,
    int keyBytes,
    long keyCapacity,
    List<ValueShape> members) {
  /** From this size on, a value is worth a read of its own. */
  public static final int WIDE_BYTES = 256;

  /** What matters about a type when choosing its encoding. */
  public enum Kind {
    NULL,
    EMPTY_STRUCT,
    BOOLEAN,
    FLOAT,
    FIXED,
    TEXT,
    BINARY,
    PACKED
  }

  public static ValueShape fixed(int bytes) {
    return fixed(Kind.FIXED, bytes);
  }

  static ValueShape fixed(Kind kind, int bytes) {
    return new ValueShape(kind, bytes, 0, List.of(), 0, 0, List.of());
  }

  public static ValueShape variable(Kind kind, int lengthBytes) {
    return new ValueShape(kind, 0, lengthBytes, List.of(), 0, 0, List.of());
  }

  public static ValueShape packed(List<ValueShape> members) {
    boolean varies = members.stream().anyMatch(ValueShape::isVariable);
    int bytes = varies ? 0 : members.stream().mapToInt(ValueShape::width).sum();
    return new ValueShape(Kind.PACKED, bytes, varies ? 4 : 0, List.of(), 0, 0, members);
  }

  ValueShape inListsOf(int dimension) {
    List<Integer> nested = Stream.concat(Stream.of(dimension), dimensions.stream()).toList();
    return new ValueShape(kind, itemBytes, lengthBytes, nested, 0, 0, members);
  }

  ValueShape keyedBy(int bytes, long capacity) {
    return new ValueShape(kind, itemBytes, lengthBytes, dimensions, bytes, capacity, members);
  }

  public boolean isVariable() {
    return lengthBytes > 0;
  }

  public boolean isDictionary() {
    return keyBytes > 0;
  }

  /** Whether a value is a single number, or a few bytes that can be treated as one. */
  public boolean isScalar() {
    return (kind == Kind.FIXED || kind == Kind.FLOAT) && !isFixedList();
  }

  public boolean isFixedList() {
    return !dimensions.isEmpty();
  }

  /** The bytes of one value that does not vary in size. */
  public int width() {
    return itemBytes * itemsAt(dimensions.size());
  }

  /** The bits that the format gives one item. */
  public long itemBits() {
    return kind == Kind.BOOLEAN ? 1 : 8L * itemBytes;
  }

  /** The items that one value has, {@code depth} fixed-size lists down. */
  public int itemsAt(int depth) {
    int items = 1;
    for (int i = 0; i < depth; i++) {
      items *= dimensions.get(i);
    }
    return items;
  }
}
