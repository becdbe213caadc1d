package io.laketender.format.lance.internal.bytes;

import java.util.Arrays;

/** A growing array that is written at its end. It always has {@link Bytes#SLACK} spare bytes. */
public final class Sink {
  private static final int MAX_CAPACITY = Integer.MAX_VALUE - 64;

  private byte[] array = new byte[Bytes.SLACK];
  private int size;

  /** The current array, which growth replaces. */
  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  /** Makes room for {@code length} more bytes without counting them yet. */
  public void reserve(long length) {
    long needed = size + length + Bytes.SLACK;
    if (needed > array.length) {
      MalformedException.require(needed <= MAX_CAPACITY, "a page decodes to more than 2 GiB");
      array =
          Arrays.copyOf(array, (int) Math.min(MAX_CAPACITY, Math.max(needed, 2L * array.length)));
    }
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

  public void write(Slice bytes) {
    write(bytes.array(), bytes.position(), bytes.remaining());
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
