package io.laketender.executor.internal.recovery;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** A file's size and CRC-32C. Most files have no checksum of their own that would show decay. */
record Checksum(long size, long crc) {
  private static final int BUFFER_BYTES = 4 << 20;
  private static final Pattern TEXT = Pattern.compile("(\\d{1,18}) (\\p{XDigit}{8})");

  static Checksum of(ObjectStore store, Location file, long size) {
    return read(store, file, size, bytes -> {});
  }

  /** Copies a file, which appears only if {@code beforeFinish} has nothing against its checksum. */
  static Checksum copy(
      ObjectStore store, Location from, Location to, long size, Consumer<Checksum> beforeFinish) {
    try (ObjectWriter writer = store.create(to)) {
      Checksum checksum = read(store, from, size, writer::write);
      beforeFinish.accept(checksum);
      writer.finish();
      return checksum;
    }
  }

  static Optional<Checksum> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? Optional.of(
            new Checksum(Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2), 16)))
        : Optional.empty();
  }

  String format() {
    return size + " " + HexFormat.of().toHexDigits((int) crc);
  }

  private static Checksum read(
      ObjectStore store, Location file, long size, Consumer<ByteBuffer> sink) {
    CRC32C crc = new CRC32C();
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(size, BUFFER_BYTES));
    for (long done = 0; done < size; done += buffer.capacity()) {
      buffer.clear().limit((int) Math.min(buffer.capacity(), size - done));
      store.read(file, done, buffer);
      crc.update(buffer.flip());
      sink.accept(buffer.rewind());
    }
    return new Checksum(size, crc.getValue());
  }
}
