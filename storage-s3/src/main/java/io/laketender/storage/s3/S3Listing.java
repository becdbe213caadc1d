package io.laketender.storage.s3;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** One listing, which ends only where the server says that it is whole. */
final class S3Listing {
  private final S3Requests requests;
  private final Location folder;
  private final @Nullable String delimiter;
  private final Set<String> usedTokens = new HashSet<>();

  S3Listing(S3Requests requests, Location folder, @Nullable String delimiter) {
    this.requests = requests;
    this.folder = folder;
    this.delimiter = delimiter;
  }

  /** Fetches the first page now, and each other one when it is needed. */
  Stream<ListObjectsV2Response> pages() {
    return Stream.iterate(
        fetch(null),
        Objects::nonNull,
        page -> page.isTruncated() ? fetch(page.nextContinuationToken()) : null);
  }

  private ListObjectsV2Response fetch(@Nullable String token) {
    ListObjectsV2Response page;
    try {
      page = requests.list(folder, delimiter, token);
    } catch (StorageException e) {
      throw S3Failures.unlessRouted(folder, e, "a listing; check aws_endpoint");
    }
    // The SDK reads any XML, and an empty body too, as a page without objects.
    if (page.isTruncated() == null) {
      throw new StorageException(
          Kind.TRANSIENT, folder, "the reply is not an S3 listing; check aws_endpoint", null);
    }
    String next = Objects.toString(page.nextContinuationToken(), "");
    if (page.isTruncated() && (next.isEmpty() || !usedTokens.add(next))) {
      throw new StorageException(
          Kind.PERMANENT,
          folder,
          "S3 cut the listing short and gave no way to go on; the server needs ListObjectsV2",
          null);
    }
    return page;
  }
}
