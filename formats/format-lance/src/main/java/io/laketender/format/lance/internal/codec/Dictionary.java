package io.laketender.format.lance.internal.codec;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Distinct values, numbered in order of first appearance.
 *
 * @see <a href="https://lance.org/format/file/encoding/#dictionary-encoding">Dictionary
 *     encoding</a>
 */
public final class Dictionary {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  /** After this many values, a column with hardly any repeats is given up on. */
  private static final int PROBE = 4096;

  private final Values entries;

  /** Open addressing; a slot holds a key plus one. */
  private int[] slots = new int[64];

  /** The first eight bytes of each entry, which settle most comparisons. */
  private long[] heads = new long[32];

  public Dictionary(ValueShape shape) {
    entries = new Values(shape);
  }

  public Values entries() {
    return entries;
  }

  /**
   * The four-byte key of every value; null if that takes more than {@code maxEntries}, or seems
   * sure to.
   */
  public @Nullable Values keysOf(Values values, int maxEntries) {
    Values keys = Values.integers(4);
    keys.data().expect(4L * values.count());
    for (int i = 0; i < values.count(); i++) {
      keys.addInteger(keyOf(values, i));
      if (entries.count() > maxEntries || (i == PROBE && entries.count() > PROBE * 0.98)) {
        return null;
      }
    }
    return keys;
  }

  /** The key of a value, which is added if it is new. */
  public int keyOf(Values values, int index) {
    byte[] data = values.data().array();
    int start = values.start(index);
    int length = values.length(index);
    long head = word(data, start, length);
    int mask = slots.length - 1;
    int slot = hash(data, start, length) & mask;
    for (; slots[slot] != 0; slot = (slot + 1) & mask) {
      int key = slots[slot] - 1;
      if (heads[key] == head
          && entries.length(key) == length
          && (length <= 8 || equalsEntry(data, start, key))) {
        return key;
      }
    }
    return add(data, start, length, slot);
  }

  private boolean equalsEntry(byte[] data, int start, int key) {
    return Arrays.equals(
        data,
        start,
        start + entries.length(key),
        entries.data().array(),
        entries.start(key),
        entries.start(key + 1));
  }

  private int add(byte[] data, int start, int length, int slot) {
    heads[entries.count()] = word(data, start, length);
    entries.add(data, start, length);
    slots[slot] = entries.count();
    if (entries.count() == heads.length) {
      grow();
    }
    return entries.count() - 1;
  }

  private void grow() {
    heads = Arrays.copyOf(heads, 2 * heads.length);
    slots = new int[2 * heads.length];
    int mask = slots.length - 1;
    for (int key = 0; key < entries.count(); key++) {
      int slot = hash(entries.data().array(), entries.start(key), entries.length(key)) & mask;
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = key + 1;
    }
  }

  private static int hash(byte[] data, int start, int length) {
    long hash = mix(length ^ word(data, start, length));
    return (int) (((length <= 8 ? hash : mixRest(hash, data, start, length)) * MULTIPLIER) >>> 32);
  }

  private static long mixRest(long first, byte[] data, int start, int length) {
    long hash = first;
    for (int done = 8; done < length; done += 8) {
      hash = mix(hash ^ word(data, start + done, length - done));
    }
    return hash;
  }

  private static long mix(long value) {
    long product = value * MULTIPLIER;
    return product ^ product >>> 32;
  }

  private static long word(byte[] data, int start, int length) {
    long word = Bytes.getLong(data, start);
    return length >= 8 ? word : word & ((1L << (8 * length)) - 1);
  }
}
