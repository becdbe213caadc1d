package io.laketender.storage.s3;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;

/** One method for each request that is made of S3, failing as the port does. */
final class S3Requests {
  private static final String CONTENT_TYPE = "application/octet-stream";
  private static final int PRECONDITION_FAILED = 412;
  private static final int RANGE_NOT_SATISFIABLE = 416;

  private final S3Client client;
  private final Encryption encryption;
  private final S3Failures failures = new S3Failures();

  S3Requests(S3Client client, Encryption encryption) {
    this.client = client;
    this.encryption = encryption;
  }

  Optional<HeadObjectResponse> head(Location object) {
    try {
      return Optional.of(
          failures.call(
              object,
              () -> client.headObject(head -> head.bucket(object.authority()).key(object.path()))));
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
                .getObjectAsBytes(get -> get.bucket(object.authority()).key(object.path()))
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
                          get.bucket(object.authority()).key(object.path()).range(range.header())),
                  target));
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
                        .encodingType(EncodingType.URL)));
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
                          .serverSideEncryption(encryption.algorithm())
                          .ssekmsKeyId(encryption.kmsKeyId())
                          .bucketKeyEnabled(encryption.bucketKey()),
                  body(content, length)));
      return true;
    } catch (StorageException e) {
      if (onlyIfAbsent && S3Failures.status(e) == PRECONDITION_FAILED) {
        return false;
      }
      throw e;
    }
  }

  /** Deletes objects of one bucket, and returns the refusals. */
  List<S3Error> delete(List<Location> objects) {
    Location first = objects.get(0);
    List<ObjectIdentifier> keys =
        objects.stream()
            .map(object -> ObjectIdentifier.builder().key(object.path()).build())
            .toList();
    DeleteObjectsRequest request =
        DeleteObjectsRequest.builder()
            .bucket(first.authority())
            .delete(delete -> delete.objects(keys).quiet(true))
            .build();
    return failures.call(first, () -> client.deleteObjects(request).errors());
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
                            .serverSideEncryption(encryption.algorithm())
                            .ssekmsKeyId(encryption.kmsKeyId())
                            .bucketKeyEnabled(encryption.bucketKey()))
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
                            .partNumber(number),
                    body(content, length))
                .eTag());
  }

  /** Returns the part's entity tag. */
  String copyPart(Location object, String uploadId, int number, Range range) {
    Location source = range.source();
    // Some servers cut a range that runs past the end short, and say nothing.
    if (head(source).orElseThrow(() -> StorageException.notFound(source)).contentLength()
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
                            .copySourceRange(range.header()))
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
                        .multipartUpload(upload -> upload.parts(parts))));
  }

  void abortUpload(Location object, String uploadId) {
    failures.call(
        object,
        () ->
            client.abortMultipartUpload(
                abort -> abort.bucket(object.authority()).key(object.path()).uploadId(uploadId)));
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
