package io.laketender.storage.gcs;

import com.google.api.gax.paging.Page;
import com.google.cloud.storage.Blob;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.Storage.BlobListOption;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** One listing, which is whole or fails. */
final class GcsListing {
  private final Storage client;
  private final GcsFailures failures;
  private final Location folder;
  private final Set<String> usedTokens = new HashSet<>();

  GcsListing(Storage client, GcsFailures failures, Location folder) {
    this.client = client;
    this.failures = failures;
    this.folder = folder;
  }

  Stream<Blob> blobs(BlobListOption option) {
    return Stream.iterate(
            firstPage(option),
            Objects::nonNull,
            page -> page.hasNextPage() ? pageAfter(page) : null)
        .flatMap(page -> StreamSupport.stream(page.getValues().spliterator(), false));
  }

  Page<Blob> firstPage(BlobListOption option) {
    String prefix = folder.path().isEmpty() ? "" : folder.path() + "/";
    return fetch(() -> client.list(folder.authority(), BlobListOption.prefix(prefix), option));
  }

  private Page<Blob> pageAfter(Page<Blob> page) {
    if (!usedTokens.add(page.getNextPageToken())) {
      throw new StorageException(
          Kind.PERMANENT,
          folder,
          "the listing goes round in a circle; check google_base_url",
          null);
    }
    return fetch(page::getNextPage);
  }

  private Page<Blob> fetch(GcsFailures.Request<Page<Blob>> request) {
    try {
      return failures.call(folder, request);
    } catch (StorageException e) {
      throw e.kind() == Kind.NOT_FOUND
          ? new StorageException(
              Kind.PERMANENT, folder, "the bucket does not exist; check its name", e)
          : e;
    }
  }
}
