package io.laketender.storage.s3;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.DeleteObjectResponse;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;

/** One method for each request that is made of S3, failing as the port does. */
final class S3Requests {
  private static final String CONTENT_TYPE = "application/octet-stream";
  private static final int PRECONDITION_FAILED = 412;
  private static final int RANGE_NOT_SATISFIABLE = 416;

  private final S3Client client;
  private final S3Headers headers;
  private final boolean sendsMd5;
  private final S3Failures failures = new S3Failures();

  /** How long objects are at least, as reads have just shown. It spares a copy its own look. */
  private final Cache<Location, Long> readUpTo =
      CacheBuilder.newBuilder().maximumSize(4096).expireAfterWrite(Duration.ofMinutes(1)).build();

  /** Object Lock takes no upload without a checksum, so MD5 stands in where the SDK's are off. */
  S3Requests(S3Client client, S3Headers headers, boolean sendsMd5) {
    this.client = client;
    this.headers = headers;
    this.sendsMd5 = sendsMd5;
  }

  Optional<HeadObjectResponse> head(Location object) {
    try {
      return Optional.of(
          failures.call(
              object,
              () ->
                  client.headObject(
                      head ->
                          head.bucket(object.authority())
                              .key(object.path())
                              .overrideConfiguration(headers.reading()))));
    } catch (StorageException e) {
      if (e.kind() == Kind.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  byte[] get(Location object) {
    return failures.call(
        object,
        () ->
            client
                .getObjectAsBytes(
                    get ->
                        get.bucket(object.authority())
                            .key(object.path())
                            .overrideConfiguration(headers.reading()))
                .asByteArrayUnsafe());
  }

  void get(Range range, ByteBuffer target) {
    Location object = range.source();
    try {
      failures.call(
          object,
          () ->
              fill(
                  range,
                  client.getObject(
                      get ->
                          get.bucket(object.authority())
                              .key(object.path())
                              .overrideConfiguration(headers.reading())
                              .range(range.header())),
                  target));
      readUpTo.asMap().merge(object, range.end(), Math::max);
    } catch (StorageException e) {
      throw S3Failures.status(e) == RANGE_NOT_SATISFIABLE
          ? StorageException.tooShort(object, range.end())
          : e;
    }
  }

  ListObjectsV2Response list(Location folder, @Nullable String delimiter, @Nullable String token) {
    String prefix = folder.path().isEmpty() ? "" : folder.path() + "/";
    return failures.call(
        folder,
        () ->
            client.listObjectsV2(
                list ->
                    list.bucket(folder.authority())
                        .prefix(prefix)
                        .delimiter(delimiter)
                        .continuationToken(token)
                        .encodingType(EncodingType.URL)
                        .overrideConfiguration(headers.plain())));
  }

  /** False if {@code onlyIfAbsent} and the object exists. */
  boolean put(Location object, byte[] content, int length, boolean onlyIfAbsent) {
    try {
      failures.call(
          object,
          () ->
              client.putObject(
                  put ->
                      put.bucket(object.authority())
                          .key(object.path())
                          .ifNoneMatch(onlyIfAbsent ? "*" : null)
                          .contentMD5(md5(content, length))
                          .overrideConfiguration(
                              onlyIfAbsent ? headers.creatingIfAbsent() : headers.creating()),
                  body(content, length)));
      return true;
    } catch (StorageException e) {
      if (onlyIfAbsent && S3Failures.status(e) == PRECONDITION_FAILED) {
        return false;
      }
      throw e;
    }
  }

  DeleteObjectResponse delete(Location object) {
    return failures.call(
        object,
        () ->
            client.deleteObject(
                delete ->
                    delete
                        .bucket(object.authority())
                        .key(object.path())
                        .overrideConfiguration(headers.plain())));
  }

  /** Deletes objects of one bucket. The reply names each of them. */
  DeleteObjectsResponse delete(List<Location> objects) {
    Location first = objects.get(0);
    List<ObjectIdentifier> keys =
        objects.stream()
            .map(object -> ObjectIdentifier.builder().key(object.path()).build())
            .toList();
    DeleteObjectsRequest request =
        DeleteObjectsRequest.builder()
            .bucket(first.authority())
            .delete(delete -> delete.objects(keys))
            .overrideConfiguration(headers.plain())
            .build();
    return failures.call(first, () -> client.deleteObjects(request));
  }

  String startUpload(Location object, Map<String, String> metadata) {
    return failures.call(
        object,
        () ->
            client
                .createMultipartUpload(
                    start ->
                        start
                            .bucket(object.authority())
                            .key(object.path())
                            .metadata(metadata)
                            .contentType(CONTENT_TYPE)
                            .overrideConfiguration(headers.creating()))
                .uploadId());
  }

  /** Returns the part's entity tag. */
  String uploadPart(Location object, String uploadId, int number, byte[] content, int length) {
    return failures.call(
        object,
        () ->
            client
                .uploadPart(
                    part ->
                        part.bucket(object.authority())
                            .key(object.path())
                            .uploadId(uploadId)
                            .partNumber(number)
                            .contentMD5(md5(content, length))
                            .overrideConfiguration(headers.reading()),
                    body(content, length))
                .eTag());
  }

  /** Returns the part's entity tag. */
  String copyPart(Location object, String uploadId, int number, Range range) {
    Location source = range.source();
    // Some servers cut a range that runs past the end short, and say nothing.
    if (readUpTo.asMap().getOrDefault(source, 0L) < range.end()
        && head(source).orElseThrow(() -> StorageException.notFound(source)).contentLength()
            < range.end()) {
      throw StorageException.tooShort(source, range.end());
    }
    return failures.call(
        object,
        () ->
            client
                .uploadPartCopy(
                    part ->
                        part.destinationBucket(object.authority())
                            .destinationKey(object.path())
                            .uploadId(uploadId)
                            .partNumber(number)
                            .sourceBucket(source.authority())
                            .sourceKey(source.path())
                            .copySourceRange(range.header())
                            .overrideConfiguration(headers.copying()))
                .copyPartResult()
                .eTag());
  }

  void completeUpload(Location object, String uploadId, List<CompletedPart> parts) {
    failures.call(
        object,
        () ->
            client.completeMultipartUpload(
                complete ->
                    complete
                        .bucket(object.authority())
                        .key(object.path())
                        .uploadId(uploadId)
                        .multipartUpload(upload -> upload.parts(parts))
                        .overrideConfiguration(headers.reading())));
  }

  void abortUpload(Location object, String uploadId) {
    failures.call(
        object,
        () ->
            client.abortMultipartUpload(
                abort ->
                    abort
                        .bucket(object.authority())
                        .key(object.path())
                        .uploadId(uploadId)
                        .overrideConfiguration(headers.plain())));
  }

  private @Nullable String md5(byte[] content, int length) {
    return sendsMd5 ? S3Headers.md5(content, length) : null;
  }

  /** Unlike {@link RequestBody#fromBytes}, this makes no copy. */
  private static RequestBody body(byte[] content, int length) {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(content, 0, length), length, CONTENT_TYPE);
  }

  private static ByteBuffer fill(
      Range range, ResponseInputStream<GetObjectResponse> reply, ByteBuffer target) {
    try (reply) {
      if (reply.response().contentRange() == null && range.position() > 0) {
        reply.abort();
        throw new StorageException(
            Kind.PERMANENT,
            range.source(),
            "the server ignores the Range header; use one that serves ranges",
            null);
      }
      Long offered = reply.response().contentLength();
      if (offered != null && offered < range.length()) {
        throw StorageException.tooShort(range.source(), range.end());
      }
      byte[] chunk = new byte[Math.min(target.remaining(), 64 << 10)];
      while (target.hasRemaining()) {
        int count = reply.read(chunk, 0, Math.min(chunk.length, target.remaining()));
        if (count < 0) {
          throw new EOFException("the reply was cut short");
        }
        target.put(chunk, 0, count);
      }
      return target;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
