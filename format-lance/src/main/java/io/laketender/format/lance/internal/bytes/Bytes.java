package io.laketender.format.lance.internal.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes little-endian integers at any position of an array. */
public final class Bytes {
  /**
   * Spare bytes kept after the content of an array, so that its end can be read a word at a time.
   */
  public static final int SLACK = 8;

  private static final VarHandle SHORTS =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Bytes() {}

  public static int getInt(byte[] array, int at) {
    return (int) INTS.get(array, at);
  }

  public static long getLong(byte[] array, int at) {
    return (long) LONGS.get(array, at);
  }

  public static void putLong(byte[] array, int at, long value) {
    LONGS.set(array, at, value);
  }

  /** An unsigned integer of 0, 1, 2, 4 or 8 bytes. */
  public static long get(byte[] array, int at, int width) {
    return switch (width) {
      case 0 -> 0;
      case 1 -> array[at] & 0xFF;
      case 2 -> (short) SHORTS.get(array, at) & 0xFFFF;
      case 4 -> getInt(array, at) & 0xFFFFFFFFL;
      case 8 -> getLong(array, at);
      default -> throw new MalformedException("an integer of " + width + " bytes");
    };
  }

  /** Stores the low 0, 1, 2, 4 or 8 bytes of a value. */
  public static void put(byte[] array, int at, int width, long value) {
    switch (width) {
      case 0 -> {}
      case 1 -> array[at] = (byte) value;
      case 2 -> SHORTS.set(array, at, (short) value);
      case 4 -> INTS.set(array, at, (int) value);
      case 8 -> putLong(array, at, value);
      default -> throw new MalformedException("an integer of " + width + " bytes");
    }
  }

  /** Whether values of this many bytes can be treated as integers. */
  public static boolean isIntegerWidth(int width) {
    return width == 1 || width == 2 || width == 4 || width == 8;
  }

  /** The bits that an unsigned value needs. */
  public static int bitsOf(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }

  /** The narrowest integer width that holds this many bits. */
  public static int widthFor(int bits) {
    int bytes = (bits + 7) / 8;
    return bytes <= 2 ? bytes : bytes <= 4 ? 4 : 8;
  }

  /** The next multiple of {@code alignment}, which is a power of two. */
  public static long align(long position, int alignment) {
    return (position + alignment - 1) & -alignment;
  }
}
