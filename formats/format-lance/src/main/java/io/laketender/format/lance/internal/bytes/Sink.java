package io.laketender.format.lance.internal.bytes;

import io.laketender.core.storage.SpareArrays;
import java.util.Arrays;

/** A growing array that is written at its end. It always has {@link Bytes#SLACK} spare bytes. */
public final class Sink {
  private static final int MAX_CAPACITY = Integer.MAX_VALUE - 64;

  private byte[] array = new byte[Bytes.SLACK];
  private int size;
  private long expected;

  /** Says how large the content may get, so that the array reaches that in few steps and stops. */
  public void expect(long bytes) {
    expected = bytes + Bytes.SLACK;
  }

  /** The current array, which growth replaces. */
  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  /** The size that the content can reach before the array has to grow. */
  public int capacity() {
    return array.length - Bytes.SLACK;
  }

  /** Drops the content, and makes room for {@code length} bytes and little more. */
  public void clearFor(long length) {
    size = 0;
    if (length > capacity()) {
      array = new byte[Bytes.SLACK];
      reserve(length);
    }
  }

  /** Drops the content and passes the array on, so no slice of it may be in use. */
  public void release() {
    SpareArrays.giveBack(array);
    array = new byte[Bytes.SLACK];
    size = 0;
  }

  /** Makes room for {@code length} more bytes without counting them yet. */
  public void reserve(long length) {
    long needed = size + length + Bytes.SLACK;
    if (needed > array.length) {
      grow(needed);
    }
  }

  private void grow(long needed) {
    MalformedException.require(needed <= MAX_CAPACITY, "a page decodes to more than 2 GiB");
    // A buffer that serves again is mostly asked for about as much, but rarely for just as much.
    long roomy = needed + needed / 8;
    long capacity =
        needed <= expected
            ? Math.min(expected, Math.max(roomy, 4L * array.length))
            : Math.max(roomy, 2L * array.length);
    byte[] grown =
        SpareArrays.take(
            (int) Math.min(MAX_CAPACITY, capacity), Math.max(expected, capacity + capacity / 2));
    System.arraycopy(array, 0, grown, 0, size);
    array = grown;
  }

  /** Adds {@code length} bytes of undefined content, and returns where they begin. */
  public int extend(long length) {
    reserve(length);
    size += (int) length;
    return size - (int) length;
  }

  /** Moves the end back, or forward over bytes that were reserved and written directly. */
  public void resize(int newSize) {
    size = newSize;
  }

  public void write(byte[] source, int from, int length) {
    int at = extend(length);
    System.arraycopy(source, from, array, at, length);
  }

  /** Like {@link #write}, for what is mostly a few bytes in an array that has the slack. */
  public void writeFew(byte[] source, int from, int length) {
    if (length > Bytes.SLACK) {
      write(source, from, length);
    } else {
      int at = extend(length);
      Bytes.putLong(array, at, Bytes.getLong(source, from));
      Bytes.putLong(array, at + 8, Bytes.getLong(source, from + 8));
    }
  }

  public void write(Slice bytes) {
    write(bytes.array(), bytes.position(), bytes.remaining());
  }

  /** Copies bytes to an earlier position. */
  public void moveBack(int from, int to, int length) {
    System.arraycopy(array, from, array, to, length);
  }

  public void writeInteger(int width, long value) {
    int at = extend(width);
    Bytes.put(array, at, width, value);
  }

  public void fill(long length, int value) {
    int at = extend(length);
    Arrays.fill(array, at, size, (byte) value);
  }

  public void padTo(int alignment) {
    fill(Bytes.align(size, alignment) - size, 0);
  }

  /** The content so far, valid until the next write. */
  public Slice slice() {
    return new Slice(array, 0, size);
  }
}
