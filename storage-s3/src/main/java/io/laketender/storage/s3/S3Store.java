package io.laketender.storage.s3;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.storage.s3.S3Writer.Parts;
import io.laketender.storage.s3.Transfers.Transfer;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Amazon S3, or a compatible server that has conditional writes; one that ignores them is refused
 * before the first commit. Construct one only to bring a client of your own: {@link
 * S3StorageModule} otherwise builds it from the storage options.
 */
public final class S3Store implements ObjectStore {
  private static final int READ_PIECE = 8 << 20;

  private final S3Requests requests;
  private final ConditionalWriteCheck conditionalWrites;
  private final S3Deletes deletes;
  private final Parts parts;
  private final Runnable releaseClient;
  private final Transfers transfers = new Transfers();
  private final Set<String> knownBuckets = ConcurrentHashMap.newKeySet();

  /**
   * Uses the caller's client, and never closes it. Turn its retries off: Laketender has its own.
   */
  public S3Store(S3Client client) {
    this(client, Map.of());
  }

  /** The same, with the storage options that shape requests, such as those for encryption. */
  public S3Store(S3Client client, Map<String, String> storageOptions) {
    this(new S3Options(storageOptions, Map.of()), options -> client, false);
  }

  private S3Store(S3Options options, Function<S3Options, S3Client> clients, boolean ownsClient) {
    S3Headers headers = S3Headers.from(options);
    boolean deletesInBulk = !options.flag(S3Options.DISABLE_BULK_DELETE).orElse(false);
    Optional<URI> endpoint =
        ownsClient || options.given(S3Options.ENDPOINT).isPresent()
            ? options.endpoint()
            : Optional.empty();
    Parts uneven =
        options.flag(S3Options.SERVER_SIDE_COPY).orElse(true) ? Parts.SENT_OR_COPIED : Parts.SENT;
    parts =
        endpoint.filter(S3Store::needsEqualParts).isPresent() ? Parts.SENT_IN_EQUAL_SIZES : uneven;
    S3Client client = clients.apply(options);
    requests = new S3Requests(client, headers, endpoint.isPresent());
    deletes = new S3Deletes(requests, deletesInBulk);
    conditionalWrites = new ConditionalWriteCheck(requests);
    releaseClient = ownsClient ? client::close : () -> {};
  }

  /** Builds a client from Lance's storage options, the environment and the AWS credential chain. */
  static ObjectStore open(Map<String, String> storageOptions) {
    return open(storageOptions, System.getenv());
  }

  static ObjectStore open(Map<String, String> storageOptions, Map<String, String> environment) {
    return new S3Store(new S3Options(storageOptions, environment), S3Clients::build, true);
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    Optional<ObjectInfo> found =
        location.path().isEmpty()
            ? Optional.empty()
            : requests
                .head(location)
                .map(head -> new ObjectInfo(location, head.contentLength(), head.lastModified()));
    if (found.isEmpty() && !knownBuckets.contains(location.authority())) {
      // The reply to a HEAD has no body to tell a missing object from a missing bucket.
      Stream<?> unused = new S3Listing(requests, location, "/").pages();
    }
    knownBuckets.add(location.authority());
    return found;
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    int length = target.remaining();
    if (length >= 2 * READ_PIECE) {
      readInPieces(new Range(location, position, length), target);
    } else if (length > 0) {
      requests.get(new Range(location, position, length), target);
    }
  }

  @Override
  public byte[] readAll(Location location) {
    return requests.get(location);
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    return new S3Listing(requests, folder, null)
        .pages()
        .flatMap(page -> page.contents().stream())
        .flatMap(
            object ->
                locate(folder, object.key())
                    .map(location -> new ObjectInfo(location, object.size(), object.lastModified()))
                    .stream());
  }

  @Override
  public Set<Location> listFolders(Location folder) {
    return new S3Listing(requests, folder, "/")
        .pages()
        .flatMap(page -> page.commonPrefixes().stream())
        .flatMap(
            common ->
                locate(folder, common.prefix().substring(0, common.prefix().length() - 1)).stream())
        .collect(Collectors.toSet());
  }

  @Override
  public ObjectWriter create(Location location) {
    return create(location, Long.MAX_VALUE);
  }

  @Override
  public ObjectWriter create(Location location, long memory) {
    return new S3Writer(requests, transfers, location, parts, memory);
  }

  @Override
  public void checkPutIfAbsent(Location location, Consumer<Location> discard) {
    conditionalWrites.require(location, discard);
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    // For a caller that did not ask first. What cannot be deleted is left to a cleanup.
    checkPutIfAbsent(location, scratch -> delete(List.of(scratch)));
    return requests.put(location, content, content.length, true);
  }

  @Override
  public int parallelism() {
    return Transfers.THREADS;
  }

  @Override
  public int deleteBatchSize() {
    return deletes.batchSize();
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    return deletes.delete(locations);
  }

  @Override
  public boolean keepsDeleted(Location location) {
    return deletes.isVersioned(location.authority());
  }

  @Override
  public Location canonical(Location location) {
    return new Location(canonicalScheme(location), location.authority(), location.path());
  }

  @Override
  public void close() {
    transfers.close();
    releaseClient.run();
  }

  static String canonicalScheme(Location location) {
    return S3StorageModule.SCHEMES.contains(location.scheme()) ? "s3" : location.scheme();
  }

  /** Cloudflare R2 wants all parts of an upload but the last to be of one size. */
  static boolean needsEqualParts(URI endpoint) {
    return endpoint.toString().contains(".r2.cloudflarestorage.com");
  }

  private void readInPieces(Range range, ByteBuffer target) {
    List<Transfer<?>> pieces = new ArrayList<>();
    for (long done = 0; done < range.length(); done += READ_PIECE) {
      Range piece = range.after(done).first(Math.min(READ_PIECE, range.length() - done));
      ByteBuffer slice = target.slice(target.position() + (int) done, (int) piece.length());
      pieces.add(
          transfers.start(
              range.source(),
              () -> {
                requests.get(piece, slice);
                return slice;
              }));
    }
    try {
      pieces.forEach(Transfer::await);
    } finally {
      Transfers.cancel(pieces);
    }
    target.position(target.limit());
  }

  /**
   * Passes over folder markers and keys such as {@code a//b}: as a location each would name another
   * object, which cleanup might then delete in its place.
   */
  private static Optional<Location> locate(Location folder, String key) {
    return Optional.of(new Location(folder.scheme(), folder.authority(), key))
        .filter(location -> location.path().equals(key) && !location.equals(folder));
  }
}
