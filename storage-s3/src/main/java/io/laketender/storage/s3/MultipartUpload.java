package io.laketender.storage.s3;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.SpareArrays;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.storage.s3.Transfers.Transfer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/**
 * Sends parts in the background. A part that failed is reported once and kept, so that the caller's
 * next call sends it again.
 */
final class MultipartUpload {
  private static final Logger LOG = LoggerFactory.getLogger(MultipartUpload.class);
  private static final String TOKEN_KEY = "laketender-upload";

  // At most 4 parts that hold memory are in flight, or 16 that the server copies.
  private static final int WINDOW = 16;
  private static final int SENT_WEIGHT = 4;
  private static final int COPIED_WEIGHT = 1;

  private final S3Requests requests;
  private final Transfers transfers;
  private final Location location;
  private final String token = UUID.randomUUID().toString();
  private final String id;
  private final UploadRecord record;
  private final Deque<Part> inFlight = new ArrayDeque<>();
  private final List<CompletedPart> completed = new ArrayList<>();
  private boolean recorded;

  MultipartUpload(S3Requests requests, Transfers transfers, Location location) {
    this.requests = requests;
    this.transfers = transfers;
    this.location = location;
    id = requests.startUpload(location, Map.of(TOKEN_KEY, token));
    record = UploadRecord.beside(requests, location);
  }

  int parts() {
    return completed.size() + inFlight.size();
  }

  /** Takes {@code content} over, unless it fails. */
  void send(byte[] content, int length) {
    int number = parts() + 1;
    add(SENT_WEIGHT, content, () -> requests.uploadPart(location, id, number, content, length));
  }

  void copy(Range range) {
    int number = parts() + 1;
    add(COPIED_WEIGHT, new byte[0], () -> requests.copyPart(location, id, number, range));
  }

  /** Waits for parts until those in flight take no more than this many bytes. */
  void awaitHoldingAtMost(long bytes) {
    while (inFlight.stream().mapToLong(part -> part.held.length).sum() > bytes) {
      awaitOldest();
    }
  }

  void complete() {
    while (!inFlight.isEmpty()) {
      awaitOldest();
    }
    try {
      requests.completeUpload(location, id, completed);
    } catch (StorageException e) {
      // An upload that is gone may be one that we completed, in a request whose reply was lost.
      if (e.kind() == Kind.TRANSIENT || !isStored()) {
        throw e;
      }
    }
    removeRecord();
  }

  void abort() {
    // A part that lands after the abort would be kept, and billed.
    inFlight.forEach(Part::settle);
    inFlight.clear();
    boolean interrupted = Thread.interrupted();
    try {
      requests.abortUpload(location, id);
      removeRecord();
    } catch (StorageException e) {
      LOG.warn("An unfinished upload is left for a later cleanup: {}", e.getMessage());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void removeRecord() {
    try {
      requests.delete(record.location());
    } catch (StorageException e) {
      LOG.debug("The record of an upload is left for a later cleanup: {}", e.getMessage());
    }
  }

  private boolean isStored() {
    return requests
        .head(location)
        .filter(head -> token.equals(head.metadata().get(TOKEN_KEY)))
        .isPresent();
  }

  private void add(int weight, byte[] held, Supplier<String> request) {
    if (!recorded) {
      record.write(location, id);
      recorded = true;
    }
    while (inFlight.stream().mapToInt(part -> part.weight).sum() + weight > WINDOW) {
      awaitOldest();
    }
    inFlight.addLast(new Part(weight, held, request));
  }

  private void awaitOldest() {
    String entityTag = inFlight.getFirst().await();
    SpareArrays.giveBack(inFlight.removeFirst().held);
    completed.add(CompletedPart.builder().partNumber(completed.size() + 1).eTag(entityTag).build());
  }

  private final class Part {
    private final int weight;
    private final byte[] held;
    private final Supplier<String> request;
    private @Nullable Transfer<String> attempt;

    Part(int weight, byte[] held, Supplier<String> request) {
      this.held = held;
      this.weight = weight;
      this.request = request;
      attempt = transfers.start(location, request);
    }

    String await() {
      if (attempt == null) {
        attempt = transfers.start(location, request);
      }
      try {
        return attempt.await();
      } catch (StorageException e) {
        if (Thread.currentThread().isInterrupted()) {
          Transfers.cancel(
              inFlight.stream().map(part -> part.attempt).filter(Objects::nonNull).toList());
        }
        attempt = null;
        throw e;
      }
    }

    void settle() {
      if (attempt != null) {
        attempt.ended().join();
      }
    }
  }
}
