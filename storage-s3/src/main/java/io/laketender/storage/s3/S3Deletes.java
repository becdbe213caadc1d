package io.laketender.storage.s3;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.DeletedObject;
import software.amazon.awssdk.services.s3.model.S3Error;

/** Deletes objects, and counts one as gone only if the server says so of that very key. */
final class S3Deletes {
  private static final String NO_SUCH_KEY = "NoSuchKey";

  /** What a server or a gateway answers to a request that it does not route. */
  private static final Set<Integer> UNROUTED = Set.of(404, 405, 501);

  private final S3Requests requests;
  private final boolean inBulk;
  private final Set<String> versionedBuckets = ConcurrentHashMap.newKeySet();

  S3Deletes(S3Requests requests, boolean inBulk) {
    this.requests = requests;
    this.inBulk = inBulk;
  }

  /** Known from the delete markers in replies, since asking would take another permission. */
  boolean isVersioned(String bucket) {
    return versionedBuckets.contains(bucket);
  }

  int batchSize() {
    return inBulk ? 1000 : 1;
  }

  Map<Location, StorageException> delete(List<Location> locations) {
    Map<Location, StorageException> failures = new HashMap<>();
    List<Location> ready =
        locations.stream().filter(object -> isReadyToGo(object, failures)).toList();
    if (inBulk) {
      ready.stream()
          .collect(Collectors.groupingBy(Location::authority))
          .values()
          .forEach(ofOneBucket -> deleteTogether(ofOneBucket, failures));
    } else {
      ready.forEach(object -> deleteAlone(object, failures));
    }
    return failures;
  }

  /** False if the object is the record of an upload that is still open, and so has to stay. */
  private boolean isReadyToGo(Location object, Map<Location, StorageException> failures) {
    try {
      if (UploadRecord.isAt(object)) {
        new UploadRecord(requests, object).abortUpload();
      }
      return true;
    } catch (StorageException e) {
      failures.put(object, e);
      return false;
    }
  }

  private void deleteAlone(Location object, Map<Location, StorageException> failures) {
    try {
      noteMarker(object, requests.delete(object).deleteMarker());
    } catch (StorageException e) {
      if (!S3Failures.code(e).equals(NO_SUCH_KEY)) {
        failures.put(object, S3Failures.unlessRouted(object, e, "a delete; check aws_endpoint"));
      }
    }
  }

  private void deleteTogether(List<Location> objects, Map<Location, StorageException> failures) {
    DeleteObjectsResponse reply;
    try {
      reply = requests.delete(objects);
    } catch (StorageException e) {
      StorageException failure = explainBulkFailure(objects.get(0), e);
      objects.forEach(object -> failures.put(object, failure.at(object)));
      return;
    }
    reply.deleted().forEach(gone -> noteMarker(objects.get(0), gone.deleteMarker()));
    Set<String> deleted =
        reply.deleted().stream().map(DeletedObject::key).collect(Collectors.toSet());
    Map<String, S3Error> refusals = new HashMap<>();
    reply.errors().forEach(refusal -> refusals.put(refusal.key(), refusal));
    for (Location object : objects) {
      S3Error refusal = refusals.get(object.path());
      if (refusal == null && !deleted.contains(object.path())) {
        failures.put(object, unconfirmed(object));
      } else if (refusal != null && !NO_SUCH_KEY.equals(refusal.code())) {
        failures.put(
            object,
            S3Failures.refusal(object, 0, String.valueOf(refusal.code()), refusal.message(), null));
      }
    }
  }

  private void noteMarker(Location object, @Nullable Boolean leftAMarker) {
    if (Boolean.TRUE.equals(leftAMarker)) {
      versionedBuckets.add(object.authority());
    }
  }

  private static StorageException explainBulkFailure(Location first, StorageException failure) {
    int status = S3Failures.status(failure);
    if (!UNROUTED.contains(status) || S3Failures.code(failure).equals("NoSuchBucket")) {
      return failure;
    }
    return new StorageException(
        Kind.PERMANENT,
        first,
        "S3 answered %d to a bulk delete; set %s=true"
            .formatted(status, S3Options.DISABLE_BULK_DELETE),
        failure);
  }

  private static StorageException unconfirmed(Location object) {
    return new StorageException(
        Kind.TRANSIENT,
        object,
        "S3's reply to a bulk delete does not name it; try again, or set %s=true"
            .formatted(S3Options.DISABLE_BULK_DELETE),
        null);
  }
}
