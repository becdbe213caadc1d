package io.laketender.storage.s3;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Tries {@code If-None-Match} once per bucket, on a scratch object. A server that ignores the
 * header would let two commits of one version both succeed, and the second would erase the first.
 */
final class ConditionalWriteCheck {

  private final S3Requests requests;
  private final Set<String> passedBuckets = new HashSet<>();

  ConditionalWriteCheck(S3Requests requests) {
    this.requests = requests;
  }

  synchronized void require(Location target, Consumer<Location> discard) {
    if (passedBuckets.contains(target.authority())) {
      return;
    }
    Location scratch = target.parent().resolve(ObjectStore.STAGING_PREFIX + UUID.randomUUID());
    if (!secondWriteIsRefused(scratch, discard)) {
      throw new StorageException(
          Kind.PERMANENT,
          target,
          "the server does not honour If-None-Match, so racing commits could overwrite each other;"
              + " upgrade it to a version with conditional writes",
          null);
    }
    passedBuckets.add(target.authority());
  }

  private boolean secondWriteIsRefused(Location scratch, Consumer<Location> discard) {
    byte[] content = {0};
    try {
      requests.put(scratch, content, content.length, true);
      return !requests.put(scratch, content, content.length, true);
    } catch (StorageException e) {
      if (S3Failures.status(e) == 501) {
        return false;
      }
      throw e;
    } finally {
      discard.accept(scratch);
    }
  }
}
