package io.laketender.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;

/**
 * A small object that names a multipart upload while it is open. S3 bills the parts of an upload
 * whose process was killed, and cannot tell whose an upload is. The record is an ordinary leftover
 * to cleanup, and deleting it aborts the upload.
 */
record UploadRecord(S3Requests requests, Location location) {
  private static final String SUFFIX = ".upload";

  static UploadRecord beside(S3Requests requests, Location target) {
    return new UploadRecord(
        requests, target.parent().resolve(ObjectStore.stagingName(target) + SUFFIX));
  }

  static boolean isAt(Location location) {
    return location.name().startsWith(ObjectStore.STAGING_PREFIX)
        && location.name().endsWith(SUFFIX);
  }

  void write(Location target, String uploadId) {
    byte[] content = (uploadId + "\n" + target.name()).getBytes(UTF_8);
    requests.put(location, content, content.length, false);
  }

  /** Does nothing if the record or the upload is gone. */
  void abortUpload() {
    try {
      String[] lines = new String(requests.get(location), UTF_8).split("\n", 2);
      if (lines.length == 2) {
        requests.abortUpload(location.parent().resolve(lines[1]), lines[0]);
      }
    } catch (StorageException e) {
      if (e.kind() != Kind.NOT_FOUND && !S3Failures.code(e).equals("NoSuchUpload")) {
        throw e.at(location);
      }
    }
  }
}
