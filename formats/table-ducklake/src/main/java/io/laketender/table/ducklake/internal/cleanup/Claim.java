package io.laketender.table.ducklake.internal.cleanup;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * A catalog's note, kept below the data path, that the files there are its own. It holds no
 * credential. Later releases read it, so its keys stay.
 *
 * @param lake tells a lake and its copies from other lakes, and names the note's file
 * @param catalog where the catalog is, which tells it from its copies
 * @param instance the server or file that held it
 * @param dataPath where the note was written; elsewhere it was copied along with the files
 * @param snapshot the latest that the catalog had, committed at {@code snapshotTime}
 * @param since when this catalog first claimed the data path
 */
record Claim(
    String lake,
    String catalog,
    String instance,
    String dataPath,
    long snapshot,
    Instant snapshotTime,
    Instant since) {
  private static final String FOLDER = ".laketender";
  private static final String SUFFIX = ".claim";

  static Location folder(Location dataPath) {
    return dataPath.resolve(FOLDER);
  }

  /** The claims of all lakes that use this data path. */
  static List<Claim> readAll(ObjectStore store, Location dataPath) {
    List<Location> files;
    try (Stream<ObjectInfo> listed = store.list(folder(dataPath))) {
      files =
          listed
              .map(ObjectInfo::location)
              .filter(file -> file.name().endsWith(SUFFIX))
              .sorted()
              .toList();
    }
    return files.stream().map(file -> parse(file, store.readAll(file))).toList();
  }

  Location file(Location root) {
    return folder(root).resolve(lake + SUFFIX);
  }

  void write(ObjectStore store, Location root) {
    Properties values = new Properties();
    values.putAll(
        Map.of(
            "catalog",
            catalog,
            "instance",
            instance,
            "data_path",
            dataPath,
            "snapshot",
            Long.toString(snapshot),
            "snapshot_time",
            snapshotTime.toString(),
            "since",
            since.toString()));
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try (ObjectWriter writer = store.create(file(root))) {
      values.store(text, "Laketender deletes files here only for this catalog");
      writer.write(ByteBuffer.wrap(text.toByteArray()));
      writer.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A note that cannot be read is no catalog's, so it stops deletes until it is claimed anew. */
  private static Claim parse(Location file, byte[] text) {
    String lake = file.name().substring(0, file.name().length() - SUFFIX.length());
    Properties values = new Properties();
    try {
      values.load(new ByteArrayInputStream(text));
      return new Claim(
          lake,
          values.getProperty("catalog", ""),
          values.getProperty("instance", ""),
          values.getProperty("data_path", ""),
          Long.parseLong(values.getProperty("snapshot", "")),
          Instant.parse(values.getProperty("snapshot_time", "")),
          Instant.parse(values.getProperty("since", "")));
    } catch (IOException | IllegalArgumentException | DateTimeException e) {
      return new Claim(
          lake,
          "named in the damaged file " + file,
          "",
          "",
          Long.MAX_VALUE,
          Instant.EPOCH,
          Instant.EPOCH);
    }
  }
}
