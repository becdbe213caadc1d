package io.laketender.storage.azure;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Azure Blob Storage, with or without a hierarchical namespace, through the Blob API. */
final class AzureStore implements ObjectStore {
  private final AzureClients clients;
  private final AzureFailures failures = new AzureFailures();
  private final BlobRequests requests;
  private final int deleteBatchSize;
  private final ExecutorService uploads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "laketender-azure");
            thread.setDaemon(true);
            return thread;
          });

  private AzureStore(AzureOptions options) {
    clients = new AzureClients(options);
    requests =
        new BlobRequests(
            clients, failures, options.flag(AzureOptions.SERVER_SIDE_COPY).orElse(true));
    deleteBatchSize =
        options.flag(AzureOptions.DISABLE_BULK_DELETE).orElse(false)
            ? 1
            : AzureDeletes.LARGEST_BATCH;
  }

  static ObjectStore open(Map<String, String> storageOptions, Map<String, String> environment) {
    return new AzureStore(new AzureOptions(storageOptions, environment));
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return requests
        .properties(location)
        .filter(blob -> !BlobRequests.isFolder(blob.getMetadata()))
        .map(
            blob ->
                new ObjectInfo(location, blob.getBlobSize(), blob.getLastModified().toInstant()));
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    if (target.hasRemaining()) {
      requests.get(new Range(location, position, target.remaining()), target);
    }
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    return new AzureListing(clients, failures, folder).objects();
  }

  @Override
  public Set<Location> listFolders(Location folder) {
    return new AzureListing(clients, failures, folder).folders();
  }

  @Override
  public ObjectWriter create(Location location) {
    return create(location, Long.MAX_VALUE);
  }

  @Override
  public ObjectWriter create(Location location, long memory) {
    return new AzureWriter(
        requests, new BlockUpload(requests, uploads, location), location, memory);
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    return requests.putIfAbsent(location, content);
  }

  @Override
  public int parallelism() {
    return 32;
  }

  @Override
  public int deleteBatchSize() {
    return deleteBatchSize;
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    return new AzureDeletes(clients, failures).delete(locations);
  }

  /**
   * Only a hierarchical namespace has folders, and it refuses to delete one that holds anything.
   */
  @Override
  public void removeIfEmpty(Location folder) {
    try {
      if (requests
          .properties(folder)
          .filter(blob -> blob.getBlobSize() == 0 && BlobRequests.isFolder(blob.getMetadata()))
          .isPresent()) {
        delete(List.of(folder));
      }
    } catch (StorageException e) {
      LoggerFactory.getLogger(AzureStore.class).debug("A folder stays: {}", e.getMessage());
    }
  }

  @Override
  public Location canonical(Location location) {
    return clients.canonical(location);
  }

  @Override
  public void close() {
    uploads.shutdown();
  }
}
