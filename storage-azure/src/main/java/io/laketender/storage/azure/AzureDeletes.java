package io.laketender.storage.azure;

import com.azure.core.http.rest.Response;
import com.azure.core.util.Context;
import com.azure.storage.blob.batch.BlobBatch;
import com.azure.storage.blob.batch.BlobBatchClient;
import com.azure.storage.blob.batch.BlobBatchClientBuilder;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Deletes blobs. One counts as gone only if the service has said so of that very blob. */
record AzureDeletes(AzureClients clients, AzureFailures failures) {
  static final int LARGEST_BATCH = 256;

  /** Returns the reason for each blob that is left. */
  Map<Location, StorageException> delete(List<Location> locations) {
    Map<Location, StorageException> refused = new HashMap<>();
    locations.stream()
        .distinct()
        .collect(Collectors.groupingBy(location -> clients.canonical(location).authority()))
        .values()
        .forEach(inContainer -> deleteTogether(inContainer, refused));
    return refused;
  }

  private void deleteTogether(List<Location> locations, Map<Location, StorageException> refused) {
    Location first = locations.get(0);
    if (locations.size() == 1) {
      note(
          first,
          () -> clients.blob(first).deleteWithResponse(null, null, null, Context.NONE),
          refused);
      return;
    }
    try {
      failures
          .call(first, () -> submit(locations))
          .forEach((location, reply) -> note(location, reply::getStatusCode, refused));
    } catch (StorageException e) {
      StorageException failure =
          e.kind() == Kind.TRANSIENT
              ? e
              : new StorageException(
                  Kind.PERMANENT,
                  first,
                  "a batch of deletes was refused (%s); check the credentials, or set %s=true"
                      .formatted(AzureFailures.code(e), AzureOptions.DISABLE_BULK_DELETE),
                  e);
      locations.forEach(location -> refused.put(location, failure.at(location)));
    }
  }

  private Map<Location, Response<Void>> submit(List<Location> locations) {
    BlobBatchClient client =
        new BlobBatchClientBuilder(clients.container(locations.get(0))).buildClient();
    BlobBatch batch = client.getBlobBatch();
    Map<Location, Response<Void>> replies = new HashMap<>();
    locations.forEach(
        location -> replies.put(location, batch.deleteBlob(clients.blob(location).getBlobUrl())));
    client.submitBatchWithResponse(batch, false, clients.deadline(0), Context.NONE);
    return replies;
  }

  private void note(
      Location location, Supplier<?> outcome, Map<Location, StorageException> refused) {
    try {
      failures.call(location, outcome);
    } catch (StorageException e) {
      if (e.kind() != Kind.NOT_FOUND) {
        refused.put(location, e);
      }
    }
  }
}
