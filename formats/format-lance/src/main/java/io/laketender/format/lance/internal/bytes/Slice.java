package io.laketender.format.lance.internal.bytes;

import java.nio.ByteBuffer;
import java.util.Objects;

/** A window on an array, read from front to back without ever leaving it. */
public final class Slice {
  private final byte[] array;
  private final int end;
  private int position;

  public Slice(byte[] array, int position, int length) {
    Objects.checkFromIndexSize(position, length, array.length);
    this.array = array;
    this.position = position;
    this.end = position + length;
  }

  public static Slice of(byte[] array) {
    return new Slice(array, 0, array.length);
  }

  public byte[] array() {
    return array;
  }

  /** Where in {@link #array} the unread bytes begin. */
  public int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  /** Passes over {@code length} bytes, and returns where in {@link #array} they begin. */
  public int consume(long length) {
    MalformedException.require(length >= 0 && length <= remaining(), "a buffer ends too early");
    position += (int) length;
    return position - (int) length;
  }

  public Slice take(long length) {
    return new Slice(array, consume(length), (int) length);
  }

  /** A part of the unread bytes, which stay unread here. */
  public Slice range(long from, long length) {
    Slice rest = new Slice(array, position, remaining());
    rest.consume(from);
    return rest.take(length);
  }

  /** The next unsigned integer of {@code width} bytes. */
  public long read(int width) {
    return Bytes.get(array, consume(width), width);
  }

  public ByteBuffer asBuffer() {
    return ByteBuffer.wrap(array, position, remaining());
  }
}
