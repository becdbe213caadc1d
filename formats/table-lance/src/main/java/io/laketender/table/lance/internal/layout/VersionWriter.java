package io.laketender.table.lance.internal.layout;

import com.google.protobuf.ByteString;
import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.Environment;
import io.laketender.core.table.RunMonitor;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.Timestamp;
import io.laketender.table.lance.proto.Transaction;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * Adds a version to a table. Whoever first creates the next manifest has committed.
 *
 * @see <a href="https://lance.org/format/table/transaction/#commit-protocol">Commit protocol</a>
 */
public final class VersionWriter {
  /** The property of a transaction that holds the id of the run which committed it. */
  public static final String RUN_PROPERTY = "laketender.run";

  private static final int ATTEMPTS = 100;
  private static final long MAX_PAUSE_MILLIS = 200;
  private static final int MAX_INLINE_TRANSACTION_BYTES = 20 << 20;

  private final ObjectStore store;
  private final Clock clock;
  private final TableFolder table;
  private final RunMonitor monitor;

  /** How one try at the next version ended. */
  public sealed interface Attempt {}

  /** The version is ours. */
  public record Won(long version) implements Attempt {}

  /** The version is another writer's. */
  public record Lost() implements Attempt {}

  /** Our manifest may be there, or may yet arrive. */
  public record Unsettled(LaketenderException cause) implements Attempt {}

  /** A writer that marks each version with the current run. */
  public VersionWriter(Environment environment, TableFolder table) {
    this(environment.store(), environment.clock(), table, environment.monitor());
  }

  public VersionWriter(ObjectStore store, Clock clock, TableFolder table) {
    this(store, clock, table, RunMonitor.NONE);
  }

  private VersionWriter(ObjectStore store, Clock clock, TableFolder table, RunMonitor monitor) {
    this.monitor = monitor;
    this.store = store;
    this.clock = clock;
    this.table = table;
  }

  /** Gives {@code attempt} the newest version until it has an answer; empty if it never has. */
  public <T> Optional<T> untilSettled(Function<TableHead, Optional<T>> attempt) {
    for (int lost = 0; lost < ATTEMPTS; lost++) {
      Optional<T> answer = attempt.apply(TableHead.read(store, table));
      if (answer.isPresent()) {
        return answer;
      }
      // Random, so that two writers that lose to each other drift apart.
      long pause = ThreadLocalRandom.current().nextLong(1 + Math.min(MAX_PAUSE_MILLIS, 2L * lost));
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
    }
    return Optional.empty();
  }

  /**
   * Tries to make {@code next}, a changed copy of the head's manifest, the following version. A
   * {@link LaketenderException} means that it certainly is not.
   */
  public Attempt append(TableHead head, Manifest.Builder next, Transaction.Builder transaction) {
    next.setWriter(Writers.after(head.file(), head.file().indexSegments()));
    return append(head, next, transaction, head.file().indexSection());
  }

  /** The same, with these entries in place of the head's indexes. */
  public Attempt append(
      TableHead head,
      Manifest.Builder next,
      Transaction.Builder transaction,
      List<IndexSegment> indexes) {
    KnownFeatures.requireRewritable(head.file());
    next.setWriter(Writers.after(head.file(), indexes));
    return append(head, next, transaction, head.file().indexSectionWith(indexes));
  }

  private Attempt append(
      TableHead head,
      Manifest.Builder next,
      Transaction.Builder transaction,
      Optional<ByteString> indexSection) {
    if (StagedManifests.isAnotherWriterAhead(head.listing(), clock.instant())) {
      return new Lost();
    }
    next.setVersion(head.version() + 1);
    return write(head.listing().naming(), next, transaction, head.file().preamble(), indexSection);
  }

  /** Tries to make the first version of a new table. */
  public Attempt create(Manifest.Builder first, Transaction.Builder transaction) {
    first.setVersion(1).setWriter(Writers.ours());
    return write(ManifestNaming.DESCENDING, first, transaction, ByteString.EMPTY, Optional.empty());
  }

  private Attempt write(
      ManifestNaming naming,
      Manifest.Builder manifest,
      Transaction.Builder transaction,
      ByteString preamble,
      Optional<ByteString> indexSection) {
    monitor
        .runId()
        .ifPresent(run -> transaction.addAllProperties(TextEntries.of(Map.of(RUN_PROPERTY, run))));
    ByteString operation = transaction.setUuid(UUID.randomUUID().toString()).build().toByteString();
    boolean inline = operation.size() <= MAX_INLINE_TRANSACTION_BYTES;
    stamp(manifest);
    List<Location> transactionFile = new ArrayList<>();
    if (!inline || !FeatureFlag.NO_TRANSACTION_FILES.isSetIn(manifest)) {
      manifest.setTransactionFile(
          transaction.getReadVersion() + "-" + transaction.getUuid() + ".txn");
      transactionFile.add(
          table.folder(TableFolder.TRANSACTIONS).resolve(manifest.getTransactionFile()));
    }
    byte[] content =
        ManifestCodec.encode(
            manifest, preamble, indexSection, inline ? Optional.of(operation) : Optional.empty());
    transactionFile.forEach(file -> store.putIfAbsent(file, operation.toByteArray()));
    Location target =
        table.folder(TableFolder.VERSIONS).resolve(naming.name(manifest.getVersion()));
    Attempt attempt;
    try {
      attempt = publish(target, manifest.getVersion(), content);
    } catch (LaketenderException refused) {
      store.delete(transactionFile);
      throw refused;
    }
    if (attempt instanceof Lost) {
      // If this fails, the file is one that no version names, which a cleanup takes.
      store.delete(transactionFile);
    }
    return attempt;
  }

  /** Replaces what belongs to one version only. */
  private void stamp(Manifest.Builder manifest) {
    Instant now = clock.instant();
    manifest
        .setTimestamp(
            Timestamp.newBuilder().setSeconds(now.getEpochSecond()).setNanos(now.getNano()))
        .clearAuxiliaryDataPosition()
        .clearTag()
        .clearTransactionFile();
    FeatureFlag.derive(manifest);
  }

  private Attempt publish(Location target, long version, byte[] content) {
    LaketenderException failure = null;
    try {
      if (store.putIfAbsent(target, content)) {
        return new Won(version);
      }
    } catch (LaketenderException e) {
      failure = e;
    }
    // What is there may be our own write, whose reply was lost. Its UUID makes it unmistakable.
    Optional<byte[]> found;
    try {
      found = Listings.unlessMissing(() -> store.readAll(target));
    } catch (LaketenderException e) {
      return new Unsettled(failure == null ? e : failure);
    }
    if (found.isPresent()) {
      return Arrays.equals(found.get(), content) ? new Won(version) : new Lost();
    }
    if (failure == null) {
      // Later versions may be built on it, so the files that it named must stay.
      return new Unsettled(
          new LaketenderException(target + " was cleaned up before it could be read back"));
    }
    if (failure instanceof StorageException e && e.kind() == StorageException.Kind.PERMANENT) {
      throw failure;
    }
    return new Unsettled(failure);
  }
}
