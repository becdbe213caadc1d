package io.laketender.format.parquet.internal.page;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Distinct plain values, numbered in the order they were first seen. */
final class Dictionary {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final double FALSE_POSITIVE_RATE = 0.01;

  private final Buffer plain = new Buffer();
  private int[] offsets = new int[64];
  private int size;

  /** Open addressing: a value's hash in the high half and its number plus one in the low. */
  private long[] slots = new long[128];

  /** The input dictionary last seen, and one more than our number for each entry used so far. */
  private @Nullable Values input;

  private int[] translation = {};

  int size() {
    return size;
  }

  Buffer plain() {
    return plain;
  }

  /** The number of a value, which is added if it is new. */
  int numberOf(Values values, int index) {
    byte[] bytes = values.bytes();
    int from = values.offset(index);
    int to = values.offset(index + 1);
    int hash = hash(bytes, from, to);
    int slot = hash & (slots.length - 1);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int number = (int) slots[slot] - 1;
      if ((int) (slots[slot] >> Integer.SIZE) == hash
          && Arrays.equals(bytes, from, to, plain.array(), offsets[number], offsets[number + 1])) {
        return number;
      }
    }
    plain.write(bytes, from, to - from);
    offsets[++size] = plain.size();
    slots[slot] = ((long) hash << Integer.SIZE) | size;
    if (size + 1 == offsets.length) {
      grow();
    }
    return size - 1;
  }

  /**
   * Adds the numbers of a page's indexed values, hashing each entry of its dictionary only once.
   */
  void translate(Values dictionary, int[] indices, int from, int to, IntList numbers) {
    if (dictionary != input) {
      input = dictionary;
      translation = new int[dictionary.count()];
    }
    int[] target = numbers.reserve(to - from);
    int next = numbers.size();
    for (int position = from; position < to; position++) {
      int index = indices[position];
      if (translation[index] == 0) {
        translation[index] = numberOf(dictionary, index) + 1;
      }
      target[next++] = translation[index] - 1;
    }
    numbers.advance(to - from);
  }

  void appendTo(Buffer target, int number) {
    target.write(plain.array(), offsets[number], offsets[number + 1] - offsets[number]);
  }

  /** A Bloom filter with its header, as DuckDB writes for each dictionary. */
  byte[] bloomFilter(Leaf leaf) {
    int prefix = leaf.width() == Leaf.VARIABLE_WIDTH ? Integer.BYTES : 0;
    var filter =
        new BlockSplitBloomFilter(
            BlockSplitBloomFilter.optimalNumOfBits(size, FALSE_POSITIVE_RATE) / Byte.SIZE);
    for (int number = 0; number < size; number++) {
      int start = offsets[number] + prefix;
      filter.insertHash(
          filter.hash(
              Binary.fromConstantByteArray(plain.array(), start, offsets[number + 1] - start)));
    }
    Buffer bytes = new Buffer();
    try {
      Util.writeBloomFilterHeader(
          new BloomFilterHeader(
              filter.getBitsetSize(),
              BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
              BloomFilterHash.XXHASH(new XxHash()),
              BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
          bytes);
      filter.writeTo(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toArray();
  }

  private void grow() {
    offsets = Arrays.copyOf(offsets, offsets.length * 4);
    long[] old = slots;
    slots = new long[offsets.length * 2];
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >> Integer.SIZE) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }

  private static int hash(byte[] bytes, int from, int to) {
    long hash = 0;
    int offset = from;
    for (; offset + Long.BYTES <= to; offset += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ (long) Buffer.LONGS.get(bytes, offset)) * GOLDEN_RATIO, 29);
    }
    for (; offset < to; offset++) {
      hash = Long.rotateLeft(hash, Byte.SIZE) ^ (bytes[offset] & 0xFF);
    }
    return (int) (((hash ^ (hash >>> Integer.SIZE)) * GOLDEN_RATIO) >>> Integer.SIZE);
  }
}
