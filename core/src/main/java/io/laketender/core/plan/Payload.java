package io.laketender.core.plan;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that only the adapter that made them reads. They hold their own version and no credential.
 */
public final class Payload {
  private final @Nullable Object value;
  private final Supplier<byte[]> encoder;

  public Payload(byte[] bytes) {
    byte[] copy = bytes.clone();
    value = null;
    encoder = copy::clone;
  }

  private Payload(Object value, Supplier<byte[]> encoder) {
    this.value = value;
    this.encoder = encoder;
  }

  /**
   * A payload that is encoded only if it leaves this process.
   *
   * @param value immutable, and equal to what its bytes decode to
   * @param encoder gives a new array, with the same bytes each time
   */
  public static <T> Payload of(T value, Function<T, byte[]> encoder) {
    return new Payload(value, () -> encoder.apply(value));
  }

  /** The value that this was made {@linkplain #of of}, unless it was read from bytes. */
  public <T> Optional<T> value(Class<T> type) {
    return Optional.ofNullable(value).filter(type::isInstance).map(type::cast);
  }

  public byte[] bytes() {
    return encoder.get();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Payload payload && Arrays.equals(bytes(), payload.bytes()));
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes());
  }

  @Override
  public String toString() {
    return "Payload[" + bytes().length + " bytes]";
  }
}
