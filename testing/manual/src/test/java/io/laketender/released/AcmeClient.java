package io.laketender.released;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Stands for the client of a team's own blob service, which knows nothing of Laketender. */
final class AcmeClient {
  record Entry(String key, long size, Instant written) {}

  private record Blob(Entry entry, byte[] content) {}

  private final Map<String, Blob> blobs = new ConcurrentHashMap<>();

  Optional<Entry> head(String key) throws IOException {
    return Optional.ofNullable(blobs.get(key)).map(Blob::entry);
  }

  /** At most {@code length} bytes: fewer if the blob ends first. */
  byte[] get(String key, long offset, int length) throws IOException {
    Blob blob = blobs.get(key);
    if (blob == null) {
      throw new FileNotFoundException(key);
    }
    int size = blob.content().length;
    return Arrays.copyOfRange(
        blob.content(), (int) Math.min(offset, size), (int) Math.min(offset + length, size));
  }

  Stream<Entry> list(String prefix) throws IOException {
    return blobs.values().stream().map(Blob::entry).filter(entry -> entry.key().startsWith(prefix));
  }

  Entry upload(String key, FileChannel file) throws IOException {
    Blob blob = blob(key, Channels.newInputStream(file.position(0)).readAllBytes());
    blobs.put(key, blob);
    return blob.entry();
  }

  boolean insert(String key, byte[] content) throws IOException {
    return blobs.putIfAbsent(key, blob(key, content.clone())) == null;
  }

  boolean remove(String key) throws IOException {
    return blobs.remove(key) != null;
  }

  private static Blob blob(String key, byte[] content) {
    return new Blob(new Entry(key, content.length, Instant.now()), content);
  }
}
