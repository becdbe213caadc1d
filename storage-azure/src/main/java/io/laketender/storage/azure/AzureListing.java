package io.laketender.storage.azure;

import com.azure.core.http.rest.PagedIterable;
import com.azure.core.http.rest.PagedResponse;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.ListBlobsOptions;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One listing, which is whole or fails. */
final class AzureListing {
  private static final int PAGE = 1000;

  private final BlobContainerClient container;
  private final AzureFailures failures;
  private final Location folder;
  private final String prefix;
  private final Set<String> usedMarkers = new HashSet<>();

  AzureListing(AzureClients clients, AzureFailures failures, Location folder) {
    this.container = clients.container(folder);
    this.failures = failures;
    this.folder = folder;
    this.prefix = clients.address(folder).prefix();
  }

  Stream<ObjectInfo> objects() {
    ListBlobsOptions below = page().setDetails(new BlobListDetails().setRetrieveMetadata(true));
    return items(container.listBlobs(below, null))
        .filter(blob -> !BlobRequests.isFolder(blob.getMetadata()))
        .flatMap(
            blob ->
                locate(blob.getName())
                    .map(location -> info(location, blob.getProperties()))
                    .stream());
  }

  Set<Location> folders() {
    return items(container.listBlobsByHierarchy("/", page(), null))
        .filter(BlobItem::isPrefix)
        .flatMap(item -> locate(item.getName().replaceFirst("/$", "")).stream())
        .collect(Collectors.toSet());
  }

  private ListBlobsOptions page() {
    return new ListBlobsOptions().setPrefix(prefix).setMaxResultsPerPage(PAGE);
  }

  private Stream<BlobItem> items(PagedIterable<BlobItem> listing) {
    Iterator<PagedResponse<BlobItem>> pages =
        failures.call(folder, () -> listing.iterableByPage().iterator());
    return Stream.iterate(
            failures.call(folder, pages::next), Objects::nonNull, page -> after(page, pages))
        .flatMap(page -> page.getValue().stream());
  }

  private @Nullable PagedResponse<BlobItem> after(
      PagedResponse<BlobItem> page, Iterator<PagedResponse<BlobItem>> pages) {
    String marker = page.getContinuationToken();
    if (marker == null || marker.isEmpty()) {
      return null;
    }
    if (!usedMarkers.add(marker)) {
      throw new StorageException(
          Kind.PERMANENT,
          folder,
          "the listing goes round in a circle; check " + AzureOptions.ENDPOINT,
          null);
    }
    return failures.call(folder, pages::next);
  }

  /**
   * Passes over folder markers and names such as {@code a//b}: as a location each would name
   * another object, which cleanup might then delete in its place.
   */
  private Optional<Location> locate(String name) {
    if (!name.startsWith(prefix)) {
      throw new StorageException(
          Kind.PERMANENT,
          folder,
          "the listing has names from outside the folder; check " + AzureOptions.ENDPOINT,
          null);
    }
    String below = name.substring(prefix.length());
    boolean plain =
        !below.isEmpty() && new Location(folder.scheme(), "", below).path().equals(below);
    return plain ? Optional.of(folder.resolve(below)) : Optional.empty();
  }

  private static ObjectInfo info(Location location, BlobItemProperties blob) {
    return new ObjectInfo(location, blob.getContentLength(), blob.getLastModified().toInstant());
  }
}
