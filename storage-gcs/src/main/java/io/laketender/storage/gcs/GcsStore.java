package io.laketender.storage.gcs;

import com.google.api.client.http.HttpTransport;
import com.google.cloud.ReadChannel;
import com.google.cloud.storage.Blob;
import com.google.cloud.storage.BlobId;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.Storage.BlobField;
import com.google.cloud.storage.Storage.BlobListOption;
import com.google.cloud.storage.Storage.BlobSourceOption;
import com.google.cloud.storage.Storage.BlobTargetOption;
import com.google.cloud.storage.StorageBatch;
import com.google.cloud.storage.StorageBatchResult;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Google Cloud Storage, through its JSON API. Construct one only to bring a client of your own:
 * {@link GcsStorageModule} otherwise builds it from the storage options.
 */
public final class GcsStore implements ObjectStore {
  private static final int PRECONDITION_FAILED = 412;

  private final Function<Location, Storage> connect;
  private final Closeable connections;
  private final GcsFailures failures = new GcsFailures();
  private final Set<String> knownBuckets = ConcurrentHashMap.newKeySet();
  private @Nullable Storage client;

  /**
   * Uses the caller's HTTP client, and never closes it. Turn its retries off: Laketender has its
   * own.
   */
  public GcsStore(Storage client) {
    connect = firstUse -> client;
    connections = () -> {};
  }

  private GcsStore(GcsOptions options) {
    HttpTransport transport = GcsClients.transport(options);
    connect = firstUse -> GcsClients.build(options, transport, firstUse);
    connections = transport::shutdown;
  }

  /** Builds a client from Lance's storage options, or else application default credentials. */
  static ObjectStore open(Map<String, String> storageOptions) {
    return open(storageOptions, System.getenv());
  }

  static ObjectStore open(Map<String, String> storageOptions, Map<String, String> environment) {
    return new GcsStore(new GcsOptions(storageOptions, environment));
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    Optional<Blob> blob =
        location.path().isEmpty()
            ? Optional.empty()
            : failures.call(
                location, () -> Optional.ofNullable(client(location).get(id(location))));
    if (blob.isEmpty() && !knownBuckets.contains(location.authority())) {
      // The client reports a missing bucket as a missing object; a listing tells them apart.
      listing(location).firstPage(BlobListOption.pageSize(1));
    }
    knownBuckets.add(location.authority());
    return blob.map(found -> info(location, found));
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    long end = position + target.remaining();
    if (target.hasRemaining() && !failures.call(location, () -> fill(location, position, target))) {
      // A reply that was cut off ends just as the object does.
      if (stat(location).orElseThrow(() -> StorageException.notFound(location)).size() < end) {
        throw StorageException.tooShort(location, end);
      }
      throw new StorageException(
          Kind.TRANSIENT, location, "the reply was cut short; check the network", null);
    }
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    return listing(folder)
        .blobs(BlobListOption.fields(BlobField.NAME, BlobField.SIZE, BlobField.UPDATED))
        .flatMap(
            blob -> locate(folder, blob.getName()).map(location -> info(location, blob)).stream());
  }

  @Override
  public Set<Location> listFolders(Location folder) {
    return listing(folder)
        .blobs(BlobListOption.currentDirectory())
        .filter(Blob::isDirectory)
        .flatMap(
            blob ->
                locate(folder, blob.getName().substring(0, blob.getName().length() - 1)).stream())
        .collect(Collectors.toSet());
  }

  @Override
  public ObjectWriter create(Location location) {
    return create(location, Long.MAX_VALUE);
  }

  @Override
  public ObjectWriter create(Location location, long memory) {
    return new GcsWriter(client(location), failures, location, memory);
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    try {
      failures.call(
          location,
          () ->
              client(location)
                  .create(
                      BlobInfo.newBuilder(id(location)).build(),
                      content,
                      BlobTargetOption.doesNotExist(),
                      BlobTargetOption.disableGzipContent()));
      return true;
    } catch (StorageException e) {
      if (GcsFailures.status(e) == PRECONDITION_FAILED) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public int parallelism() {
    return 32;
  }

  @Override
  public int deleteBatchSize() {
    return 100;
  }

  /** Uses a batch's own results, because {@link Storage#delete(Iterable)} takes a 429 for a 404. */
  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    Map<Location, StorageException> refused = new HashMap<>();
    if (locations.isEmpty()) {
      return refused;
    }
    try {
      failures
          .call(locations.get(0), () -> submitDeletes(locations))
          .forEach(
              (location, result) -> {
                try {
                  failures.call(location, result::get);
                } catch (StorageException e) {
                  refused.put(location, e);
                }
              });
    } catch (StorageException e) {
      // A 404 here is the batch endpoint's, and says nothing about the objects.
      StorageException failure =
          e.kind() == Kind.NOT_FOUND
              ? new StorageException(
                  Kind.PERMANENT,
                  locations.get(0),
                  "the server has no batch endpoint; check google_base_url",
                  e)
              : e;
      locations.forEach(location -> refused.put(location, failure.at(location)));
    }
    return refused;
  }

  @Override
  public Location canonical(Location location) {
    return location.scheme().equals("gcs")
        ? new Location("gs", location.authority(), location.path())
        : location;
  }

  @Override
  public void close() {
    try {
      connections.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Built on first use, so that missing credentials are reported with a location. */
  private synchronized Storage client(Location use) {
    if (client == null) {
      client = connect.apply(use);
    }
    return client;
  }

  private Map<Location, StorageBatchResult<Boolean>> submitDeletes(List<Location> locations)
      throws IOException {
    StorageBatch batch = client(locations.get(0)).batch();
    Map<Location, StorageBatchResult<Boolean>> results = new HashMap<>();
    locations.forEach(location -> results.put(location, batch.delete(id(location))));
    try {
      batch.submit();
    } catch (NullPointerException | IllegalArgumentException | IndexOutOfBoundsException e) {
      // This is how the client's parser ends on anything but a batch's reply.
      throw new IOException("the reply to a batch of deletes is malformed", e);
    }
    return results;
  }

  private boolean fill(Location location, long position, ByteBuffer target) throws IOException {
    try (ReadChannel reader =
        client(location).reader(id(location), BlobSourceOption.shouldReturnRawInputStream(true))) {
      reader.setChunkSize(0);
      reader.limit(position + target.remaining()).seek(position);
      while (target.hasRemaining()) {
        if (reader.read(target) < 0) {
          return false;
        }
      }
      return true;
    }
  }

  private GcsListing listing(Location folder) {
    return new GcsListing(client(folder), failures, folder);
  }

  /**
   * Passes over folder markers and names such as {@code a//b}: as a location each would name
   * another object, which cleanup might then delete in its place.
   */
  private static Optional<Location> locate(Location folder, String name) {
    return Optional.of(new Location(folder.scheme(), folder.authority(), name))
        .filter(location -> location.path().equals(name) && !location.equals(folder));
  }

  private static BlobId id(Location location) {
    return BlobId.of(location.authority(), location.path());
  }

  private static ObjectInfo info(Location location, Blob blob) {
    return new ObjectInfo(location, blob.getSize(), blob.getUpdateTimeOffsetDateTime().toInstant());
  }
}
