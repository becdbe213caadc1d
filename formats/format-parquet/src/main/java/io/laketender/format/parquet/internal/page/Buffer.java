package io.laketender.format.parquet.internal.page;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/** Growable bytes with their array exposed, so that codecs need no copy. */
final class Buffer extends OutputStream {
  static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private byte[] array = new byte[256];
  private int size;

  byte[] array() {
    return array;
  }

  int size() {
    return size;
  }

  Buffer clear() {
    size = 0;
    return this;
  }

  /** Makes room for {@code length} more bytes; the caller fills them and calls {@link #advance}. */
  byte[] reserve(int length) {
    if (length > array.length - size) {
      array =
          Arrays.copyOf(
              array, Math.max(Math.addExact(size, length), array.length + array.length / 2));
    }
    return array;
  }

  void advance(int length) {
    size += length;
  }

  @Override
  public void write(int value) {
    reserve(1)[size++] = (byte) value;
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    System.arraycopy(source, offset, reserve(length), size, length);
    size += length;
  }

  void writeInt(int value) {
    INTS.set(reserve(Integer.BYTES), size, value);
    size += Integer.BYTES;
  }

  void writeLong(long value) {
    LONGS.set(reserve(Long.BYTES), size, value);
    size += Long.BYTES;
  }

  byte[] toArray() {
    return Arrays.copyOf(array, size);
  }
}
