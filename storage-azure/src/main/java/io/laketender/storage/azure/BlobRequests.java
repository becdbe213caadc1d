package io.laketender.storage.azure;

import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.DownloadRetryOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.options.BlockBlobStageBlockOptions;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The requests about one blob, each made once. */
final class BlobRequests {
  private static final Set<String> EXISTS = Set.of("BlobAlreadyExists", "ConditionNotMet");

  private final AzureClients clients;
  private final AzureFailures failures;
  private volatile boolean copies;

  BlobRequests(AzureClients clients, AzureFailures failures, boolean copies) {
    this.clients = clients;
    this.failures = failures;
    this.copies = copies;
  }

  /** With a hierarchical namespace, a folder is an empty blob with this mark. */
  static boolean isFolder(@Nullable Map<String, String> metadata) {
    return metadata != null
        && metadata.entrySet().stream()
            .anyMatch(
                entry ->
                    entry.getKey().equalsIgnoreCase("hdi_isfolder")
                        && "true".equalsIgnoreCase(entry.getValue()));
  }

  Optional<BlobProperties> properties(Location location) {
    if (clients.address(location).name().isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(failures.call(location, () -> propertiesOf(location)));
    } catch (StorageException e) {
      if (e.kind() == Kind.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Fills {@code target}, which has room for just this range. */
  void get(Range range, ByteBuffer target) {
    Location source = range.source();
    String served;
    try (Sink sink = new Sink(target)) {
      served = failures.call(source, () -> download(range, sink));
    } catch (StorageException e) {
      throw AzureFailures.code(e).matches("Invalid(Page)?Range")
          ? StorageException.tooShort(source, range.end())
          : e;
    }
    if (!served.matches("bytes " + range.position() + "--?\\d+/\\d+")) {
      throw new StorageException(
          Kind.PERMANENT,
          source,
          "the server did not send the range that was asked for; check " + AzureOptions.ENDPOINT,
          null);
    }
    if (Long.parseLong(served.substring(served.indexOf('/') + 1)) < range.end()) {
      throw StorageException.tooShort(source, range.end());
    }
    if (target.hasRemaining()) {
      throw new StorageException(
          Kind.TRANSIENT, source, "the reply was cut short; check the network", null);
    }
  }

  void put(Location location, byte[] bytes, int length) {
    upload(location, bytes, length, new BlobRequestConditions());
  }

  boolean putIfAbsent(Location location, byte[] content) {
    try {
      upload(location, content, content.length, new BlobRequestConditions().setIfNoneMatch("*"));
      return true;
    } catch (StorageException e) {
      if (EXISTS.contains(AzureFailures.code(e))) {
        return false;
      }
      throw e;
    }
  }

  void sendBlock(Location location, String blockId, byte[] bytes, int length) {
    failures.call(
        location,
        () ->
            clients
                .blob(location)
                .stageBlockWithResponse(
                    new BlockBlobStageBlockOptions(blockId, body(bytes, length))
                        .setContentMd5(md5(bytes, length)),
                    null,
                    Context.NONE));
  }

  /** Whether {@link #copyBlock} is worth a try. */
  boolean copies() {
    return copies;
  }

  /**
   * Has the service make a block of a range. False if it will not, as when the account's firewall
   * keeps it from the source; it is then not asked again.
   */
  boolean copyBlock(Location location, String blockId, Range range) {
    // A range that ends beyond its source must not become a short block.
    Location source = range.source();
    if (properties(source).orElseThrow(() -> StorageException.notFound(source)).getBlobSize()
        < range.end()) {
      throw StorageException.tooShort(source, range.end());
    }
    try {
      failures.call(
          location,
          () ->
              clients
                  .blob(location)
                  .stageBlockFromUrlWithResponse(
                      clients
                          .login()
                          .copyRequest(blockId, clients.blob(source))
                          .setSourceRange(new BlobRange(range.position(), range.length())),
                      null,
                      Context.NONE));
      return true;
    } catch (StorageException e) {
      if (e.kind() == Kind.TRANSIENT) {
        throw e;
      }
      LoggerFactory.getLogger(BlobRequests.class)
          .info("Ranges now pass through this host, since a copy was refused: {}", e.getMessage());
      copies = false;
      return false;
    }
  }

  void commitBlocks(Location location, List<String> blockIds) {
    failures.call(location, () -> clients.blob(location).commitBlockList(blockIds, true));
  }

  private BlobProperties propertiesOf(Location location) {
    BlobProperties blob = clients.blob(location).getProperties();
    if (blob.getLastModified() == null) {
      throw new StorageException(
          Kind.PERMANENT,
          location,
          "the reply is not about a blob; check " + AzureOptions.ENDPOINT,
          null);
    }
    return blob;
  }

  private String download(Range range, Sink sink) {
    return String.valueOf(
        clients
            .blob(range.source())
            .downloadStreamWithResponse(
                sink,
                new BlobRange(range.position(), range.length()),
                new DownloadRetryOptions().setMaxRetryRequests(0),
                null,
                false,
                clients.deadline(range.length()),
                Context.NONE)
            .getDeserializedHeaders()
            .getContentRange());
  }

  private void upload(
      Location location, byte[] bytes, int length, BlobRequestConditions conditions) {
    BlockBlobSimpleUploadOptions upload =
        new BlockBlobSimpleUploadOptions(body(bytes, length))
            .setContentMd5(md5(bytes, length))
            .setRequestConditions(conditions);
    failures.call(
        location, () -> clients.blob(location).uploadWithResponse(upload, null, Context.NONE));
  }

  private static BinaryData body(byte[] bytes, int length) {
    return BinaryData.fromByteBuffer(ByteBuffer.wrap(bytes, 0, length));
  }

  private static byte[] md5(byte[] bytes, int length) {
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      digest.update(bytes, 0, length);
      return digest.digest();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The SDK writes on a thread of its own, which must leave the buffer alone once we have left. */
  private static final class Sink extends OutputStream {
    private final ByteBuffer target;
    private boolean closed;

    Sink(ByteBuffer target) {
      this.target = target;
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
      // An exception here would never reach the caller, who finds a wrong reply by its headers.
      if (!closed) {
        target.put(bytes, offset, Math.min(length, target.remaining()));
      }
    }

    @Override
    public synchronized void close() {
      closed = true;
    }
  }
}
