package io.laketender.format.lance.internal.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes little-endian integers at any position of an array. */
public final class Bytes {
  /**
   * Spare bytes kept after the content of an array, so that its end can be read two words at a
   * time.
   */
  public static final int SLACK = 16;

  private static final VarHandle SHORTS =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Bytes() {}

  public static int getUnsignedShort(byte[] array, int at) {
    return (short) SHORTS.get(array, at) & 0xFFFF;
  }

  public static int getInt(byte[] array, int at) {
    return (int) INTS.get(array, at);
  }

  public static long getLong(byte[] array, int at) {
    return (long) LONGS.get(array, at);
  }

  private static void putInt(byte[] array, int at, int value) {
    INTS.set(array, at, value);
  }

  public static void putLong(byte[] array, int at, long value) {
    LONGS.set(array, at, value);
  }

  /** An unsigned integer of 0, 1, 2, 4 or 8 bytes. The common widths are apart to be inlined. */
  public static long get(byte[] array, int at, int width) {
    if (width == 4) {
      return getInt(array, at) & 0xFFFFFFFFL;
    }
    return width == 8 ? getLong(array, at) : getNarrow(array, at, width);
  }

  private static int getNarrow(byte[] array, int at, int width) {
    return switch (width) {
      case 0 -> 0;
      case 1 -> array[at] & 0xFF;
      case 2 -> getUnsignedShort(array, at);
      default -> throw notAWidth(width);
    };
  }

  /** Stores the low 0, 1, 2, 4 or 8 bytes of a value. */
  public static void put(byte[] array, int at, int width, long value) {
    if (width == 4) {
      putInt(array, at, (int) value);
    } else if (width == 8) {
      putLong(array, at, value);
    } else {
      putNarrow(array, at, width, value);
    }
  }

  private static void putNarrow(byte[] array, int at, int width, long value) {
    switch (width) {
      case 0 -> {}
      case 1 -> array[at] = (byte) value;
      case 2 -> SHORTS.set(array, at, (short) value);
      default -> throw notAWidth(width);
    }
  }

  private static MalformedException notAWidth(int width) {
    return new MalformedException("an integer of " + width + " bytes");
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
