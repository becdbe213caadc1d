package io.laketender.format.lance.internal.column;

import io.laketender.format.lance.internal.bytes.Bitmaps;
import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A growing run of values of one shape, side by side. What a null's slot holds is undefined. */
public final class Values {
  private final ValueShape shape;
  private final int width;
  private final boolean variable;
  private final Sink data;
  private final List<Flags> itemNulls;
  private int[] offsets = new int[1];
  private int count;
  private @Nullable SymbolTable symbols;

  public Values(ValueShape shape) {
    this(shape, new Sink());
  }

  /** Values that are kept in a given, empty buffer. */
  public Values(ValueShape shape, Sink data) {
    this.data = data;
    this.shape = shape;
    width = shape.width();
    variable = shape.isVariable();
    itemNulls =
        shape.isFixedList()
            ? Stream.generate(Flags::new).limit(shape.dimensions().size()).toList()
            : List.of();
  }

  public static Values integers(int width) {
    return new Values(ValueShape.fixed(width));
  }

  public ValueShape shape() {
    return shape;
  }

  public int count() {
    return count;
  }

  /** The size of each value, if they do not vary. */
  public int width() {
    return width;
  }

  /** The bytes of all values. Whoever writes here must then count the values in. */
  public Sink data() {
    return data;
  }

  /** 1 for each null item of the fixed-size lists at {@code depth}, the outermost being 0. */
  public Flags itemNulls(int depth) {
    return itemNulls.get(depth);
  }

  /** The table that these values are still coded with, if they are. */
  public @Nullable SymbolTable symbols() {
    return symbols;
  }

  public void codedWith(@Nullable SymbolTable table) {
    symbols = table;
  }

  /** Where in {@link #data} a value begins; that of {@link #count} is the end. */
  public int start(int index) {
    return variable ? offsets[index] : index * width;
  }

  public int length(int index) {
    return start(index + 1) - start(index);
  }

  public int maxLength() {
    int max = width;
    for (int i = 0; variable && i < count; i++) {
      max = Math.max(max, offsets[i + 1] - offsets[i]);
    }
    return max;
  }

  /** The bytes of the values from {@code from} up to {@code to}. */
  public Slice slice(int from, int to) {
    return new Slice(data.array(), start(from), start(to) - start(from));
  }

  /** A value of up to 8 bytes, as an unsigned integer. */
  public long integer(int index) {
    return Bytes.get(data.array(), index * width, width);
  }

  /** Counts in fixed-size values that were written to {@link #data}. */
  public void addWritten(int values) {
    count += values;
    MalformedException.require(
        !variable && data.size() == (long) count * width,
        "values of the wrong width for their type");
  }

  /** Counts in one value that was written to {@link #data} and ends at {@code end}. */
  public void addEndingAt(int end) {
    MalformedException.require(variable, "values of the wrong width for their type");
    reserveOffsets(1);
    offsets[++count] = end;
  }

  /**
   * Counts in values that were written further on in {@link #data}, from {@code start} to each of
   * some {@code ends}.
   */
  public void addWrittenAt(int start, int[] ends, int from, int to) {
    reserveOffsets(to - from);
    int gap = start - data.size();
    for (int i = 0; i < to - from; i++) {
      offsets[count + i + 1] = ends[from + i] - gap;
    }
    count += to - from;
    data.moveBack(start, data.size(), offsets[count] - data.size());
    data.resize(offsets[count]);
  }

  public void add(byte[] source, int from, int length) {
    data.write(source, from, length);
    if (variable) {
      addEndingAt(data.size());
    } else {
      addWritten(1);
    }
  }

  public void add(Slice value) {
    add(value.array(), value.position(), value.remaining());
  }

  public void addInteger(long value) {
    data.writeInteger(width, value);
    count++;
  }

  /** Adds zeroed or empty values, as slots for nulls. */
  public void addBlanks(int values) {
    if (variable) {
      reserveOffsets(values);
      Arrays.fill(offsets, count + 1, count + 1 + values, data.size());
    } else {
      data.fill((long) values * width, 0);
    }
    count += values;
  }

  /** Adds one value many times. */
  public void addRepeated(Slice value, int times) {
    if (variable) {
      for (int i = 0; i < times; i++) {
        add(value);
      }
      return;
    }
    MalformedException.require(
        value.remaining() == width, "a value of the wrong width for its type");
    int at = data.extend((long) times * width);
    int total = times * width;
    System.arraycopy(value.array(), value.position(), data.array(), at, Math.min(width, total));
    for (int done = width; done < total; done *= 2) {
      System.arraycopy(data.array(), at, data.array(), at + done, Math.min(done, total - done));
    }
    count += times;
  }

  /**
   * Consumes {@code values} of {@code items} each, in their stored form, where a boolean may be a
   * bit.
   */
  public void addStored(Slice in, long itemBits, int items, int values) {
    long total = (long) values * items;
    if (itemBits == 1) {
      Bitmaps.expand(in, total, data);
    } else {
      data.write(in.take(Math.multiplyExact(total, itemBits / 8)));
    }
    addWritten(values);
  }

  /** Fixed-size values in their stored form, where a boolean is a bit. */
  public Slice stored(int from, int to) {
    if (shape.kind() != ValueShape.Kind.BOOLEAN) {
      return slice(from, to);
    }
    Sink bits = new Sink();
    Bitmaps.pack(slice(from, to), bits);
    return bits.slice();
  }

  /**
   * Adds values that lie in {@code bytes} between rising offsets, of which there is one more than
   * values.
   */
  public void addByOffsets(Slice stored, int offsetWidth, Slice bytes, int values) {
    MalformedException.require(
        variable && offsetWidth > 0, "values of the wrong width for their type");
    int from = stored.consume((values + 1L) * offsetWidth);
    reserveOffsets(values);
    long first = Bytes.get(stored.array(), from, offsetWidth);
    long shift = data.size() - first;
    long previous = first;
    for (int i = 1; i <= values; i++) {
      long end = Bytes.get(stored.array(), from + i * offsetWidth, offsetWidth);
      MalformedException.require(end >= previous, "offsets do not rise");
      offsets[count + i] = (int) (end + shift);
      previous = end;
    }
    data.write(bytes.range(first, previous - first));
    count += values;
  }

  /**
   * Appends where each value of a range begins, and where the last ends, counting from {@code
   * first}.
   */
  public void writeOffsets(int from, int to, int offsetWidth, int first, Sink out) {
    int at = out.extend((to - from + 1L) * offsetWidth);
    byte[] target = out.array();
    int shift = first - offsets[from];
    for (int i = 0; i <= to - from; i++) {
      Bytes.put(target, at + i * offsetWidth, offsetWidth, offsets[from + i] + shift);
    }
  }

  /** These integers in another width. */
  public Values resized(int newWidth) {
    Values resized = integers(newWidth);
    for (int i = 0; i < count; i++) {
      resized.addInteger(integer(i));
    }
    return resized;
  }

  public void append(Values source, int from, int to) {
    int start = source.start(from);
    if (variable) {
      reserveOffsets(to - from);
      int shift = data.size() - start;
      for (int i = 1; i <= to - from; i++) {
        offsets[count + i] = source.offsets[from + i] + shift;
      }
    }
    data.write(source.data.array(), start, source.start(to) - start);
    for (int depth = 0; depth < itemNulls.size(); depth++) {
      int items = shape.itemsAt(depth + 1);
      itemNulls
          .get(depth)
          .copy(count * items, source.itemNulls.get(depth), from * items, to * items);
    }
    count += to - from;
  }

  /** Appends the entry that each of the integer {@code keys} stands for. */
  public void appendEach(Values entries, Values keys) {
    reserveOffsets(variable ? keys.count : 0);
    byte[] source = entries.data.array();
    for (int i = 0; i < keys.count; i++) {
      long key = keys.integer(i);
      MalformedException.require(
          key >= 0 && key < entries.count, "a key lies outside its dictionary");
      data.writeFew(source, entries.start((int) key), entries.length((int) key));
      if (variable) {
        offsets[count + i + 1] = data.size();
      }
    }
    count += keys.count;
  }

  /** Drops the values outside some runs. */
  void keep(Runs runs) {
    int kept = 0;
    int bytes = 0;
    for (int run = 0; run < runs.count(); run++) {
      int from = runs.from(run);
      int to = runs.to(run);
      int start = start(from);
      int length = start(to) - start;
      data.moveBack(start, bytes, length);
      for (int i = 1; variable && i <= to - from; i++) {
        offsets[kept + i] = offsets[from + i] - start + bytes;
      }
      kept += to - from;
      bytes += length;
    }
    for (int depth = 0; depth < itemNulls.size(); depth++) {
      itemNulls.get(depth).keep(runs, shape.itemsAt(depth + 1));
    }
    data.resize(bytes);
    count = kept;
  }

  /** The memory in use, roughly. */
  public long footprint() {
    return data.size() + (variable ? 4L * count : 0);
  }

  public void clear() {
    count = 0;
    data.resize(0);
    itemNulls.forEach(Flags::clear);
    symbols = null;
  }

  private void reserveOffsets(int values) {
    if (count + values >= offsets.length) {
      offsets = Arrays.copyOf(offsets, Math.max(count + values + 1, 2 * offsets.length));
    }
  }
}
