package io.laketender.released;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

final class AcmeStore implements ObjectStore {
  private final AcmeClient client;

  AcmeStore(AcmeClient client) {
    this.client = client;
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return call(location, () -> client.head(location.toString())).map(AcmeStore::info);
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    long end = position + target.remaining();
    target.put(call(location, () -> client.get(location.toString(), position, target.remaining())));
    if (target.hasRemaining()) {
      throw StorageException.tooShort(location, end);
    }
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    String prefix = folder.path().isEmpty() ? folder.toString() : folder + "/";
    return call(folder, () -> client.list(prefix)).map(AcmeStore::info);
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    return call(location, () -> client.insert(location.toString(), content));
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    Map<Location, StorageException> failures = new HashMap<>();
    for (Location location : locations) {
      try {
        call(location, () -> client.remove(location.toString()));
      } catch (StorageException e) {
        failures.put(location, e);
      }
    }
    return failures;
  }

  /** Spools to local disk, so that the object appears whole and memory stays bounded. */
  @Override
  public ObjectWriter create(Location location) {
    FileChannel spool =
        call(
            location,
            () -> FileChannel.open(Files.createTempFile("acme", ""), READ, WRITE, DELETE_ON_CLOSE));
    return new ObjectWriter() {
      @Override
      public void write(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
          call(location, () -> spool.write(bytes));
        }
      }

      @Override
      public long size() {
        return call(location, spool::size);
      }

      @Override
      public void finish() {
        call(location, () -> client.upload(location.toString(), spool));
      }

      @Override
      public void close() {
        call(
            location,
            () -> {
              spool.close();
              return spool;
            });
      }
    };
  }

  private static ObjectInfo info(AcmeClient.Entry entry) {
    return new ObjectInfo(Location.parse(entry.key()), entry.size(), entry.written());
  }

  private interface Request<T> {
    T send() throws IOException;
  }

  private static <T> T call(Location location, Request<T> request) {
    try {
      return request.send();
    } catch (FileNotFoundException e) {
      throw StorageException.notFound(location);
    } catch (IOException e) {
      throw new StorageException(Kind.TRANSIENT, location, "Acme failed: " + e.getMessage(), e);
    }
  }
}
