package io.laketender.executor.internal.recovery;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/**
 * The note in a backup's folder of what it is a copy of. Later releases read it, so its keys stay.
 *
 * @param version the latest that a run has set out to publish there, or {@link #NO_VERSION}
 * @param checksums of the copies that have passed their check
 */
record BackupRecord(
    Location folder, String source, long version, Map<Location, Checksum> checksums) {
  static final long NO_VERSION = -1;
  private static final String NAME = ".laketender-backup";
  private static final String FILE_KEY = "file.";

  /** The record of a backup that holds nothing yet. */
  BackupRecord(Location folder, String source) {
    this(folder, source, NO_VERSION, Map.of());
  }

  static Optional<BackupRecord> read(ObjectStore store, Location folder) {
    Location file = folder.resolve(NAME);
    if (store.stat(file).isEmpty()) {
      return Optional.empty();
    }
    Properties values = new Properties();
    try {
      values.load(new ByteArrayInputStream(store.readAll(file)));
      Map<Location, Checksum> checksums = new HashMap<>();
      for (String key : values.stringPropertyNames()) {
        if (key.startsWith(FILE_KEY)) {
          Checksum.parse(values.getProperty(key))
              .ifPresent(
                  sum -> checksums.put(folder.resolve(key.substring(FILE_KEY.length())), sum));
        }
      }
      long version = Long.parseLong(values.getProperty("version", ""));
      return Optional.of(
          new BackupRecord(folder, values.getProperty("source", ""), version, checksums));
    } catch (IOException | IllegalArgumentException e) {
      throw new LaketenderException(
          file
              + " cannot be read; remove it to repair without checksums, and back up to an empty"
              + " folder",
          e);
    }
  }

  void write(ObjectStore store) {
    Properties values = new Properties();
    values.setProperty("source", source);
    values.setProperty("version", Long.toString(version));
    checksums.forEach(
        (file, sum) -> values.setProperty(FILE_KEY + file.relativeTo(folder), sum.format()));
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try (ObjectWriter writer = store.create(folder.resolve(NAME))) {
      values.store(text, "A backup by Laketender, with the size and CRC-32C of each file");
      writer.write(ByteBuffer.wrap(text.toByteArray()));
      writer.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
