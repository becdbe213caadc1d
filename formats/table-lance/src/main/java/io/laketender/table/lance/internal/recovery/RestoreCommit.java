package io.laketender.table.lance.internal.recovery;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Environment;
import io.laketender.core.table.Restorable;
import io.laketender.core.table.Verifiable;
import io.laketender.table.lance.internal.layout.FeatureFlag;
import io.laketender.table.lance.internal.layout.KnownFeatures;
import io.laketender.table.lance.internal.layout.ManifestCache;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.internal.layout.Refs;
import io.laketender.table.lance.internal.layout.RowCounts;
import io.laketender.table.lance.internal.layout.StaleVersion;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.VersionWriter;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.Transaction;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Commits an old version's fragments, schema and indexes again. The config stays today's, so that a
 * restore lifts no hold and no pause.
 *
 * @see <a href="https://lance.org/format/table/transaction/#restore">Restore</a>
 */
public final class RestoreCommit implements Restorable.Restore {
  private final Environment environment;
  private final ObjectStore store;
  private final TableFolder table;
  private final ObjectInfo stored;
  private final ManifestFile past;
  private TableHead head;

  public RestoreCommit(Environment environment, TableFolder table, long version) {
    this.environment = environment;
    this.store = environment.store();
    this.table = table;
    this.head = TableHead.read(store, table);
    this.stored =
        Optional.ofNullable(head.listing().versions().get(version))
            .orElseThrow(
                () ->
                    new LaketenderException(
                        "%s has no version %d; history lists those that it has"
                            .formatted(table, version)));
    this.past = RowCounts.corrected(store, table.location(), ManifestFile.read(store, stored));
    requireRestorable();
  }

  @Override
  public long rowsBefore() {
    return VersionLog.liveRows(head.manifest());
  }

  @Override
  public long rowsAfter() {
    return VersionLog.liveRows(past.manifest());
  }

  @Override
  public boolean changesNothing() {
    return head.manifest().getFragmentsList().equals(past.manifest().getFragmentsList())
        && head.manifest().getFieldsList().equals(past.manifest().getFieldsList())
        && head.file().indexSegments().equals(past.indexSegments());
  }

  @Override
  public List<Location> files() {
    ManifestCache cache = new ManifestCache(store, environment.io());
    cache.load(List.of(stored));
    return FileChecks.ofFiles(table, cache, false).stream()
        .map(Verifiable.FileCheck::location)
        .toList();
  }

  /**
   * A cleanup removes a manifest before its files, and puts it back if a tag has come meanwhile. So
   * a version that is still there once it is tagged keeps its files until the new one names them.
   */
  @Override
  public CommitOutcome commit(RewriteContext context) {
    Location tag =
        Refs.tag(
            store, table, "laketender-restore-" + UUID.randomUUID(), past.version(), stored.size());
    boolean settled = true;
    try {
      if (store.stat(stored.location()).isEmpty()) {
        return new CommitOutcome.Conflicted("version " + past.version() + " expired meanwhile");
      }
      VersionWriter writer = new VersionWriter(environment, table);
      CommitOutcome outcome =
          writer
              .untilSettled(latest -> attempt(writer, latest))
              .orElse(new CommitOutcome.Conflicted("other writers always committed first"));
      // A manifest that may yet arrive still needs the files.
      settled = !(outcome instanceof CommitOutcome.Unknown);
      return outcome;
    } finally {
      if (settled) {
        store.delete(List.of(tag));
      }
    }
  }

  private Optional<CommitOutcome> attempt(VersionWriter writer, TableHead latest) {
    head = latest;
    requireRestorable();
    Manifest.Builder next = restored();
    Transaction.Builder transaction = Transaction.newBuilder().setReadVersion(head.version());
    transaction.getRestoreBuilder().setVersion(past.version());
    ManifestFile basis =
        new ManifestFile(
            past.location(), next.build(), past.preamble(), past.indexSection(), Optional.empty());
    VersionWriter.Attempt attempt =
        writer.append(new TableHead(head.listing(), basis), next, transaction);
    if (attempt instanceof VersionWriter.Won won) {
      return Optional.of(
          new StaleVersion(store, table, won.version()).outcome(this::hasWhatOnlyThePastHad));
    }
    return attempt instanceof VersionWriter.Unsettled unsettled
        ? Optional.of(new CommitOutcome.Unknown(unsettled.cause()))
        : Optional.empty();
  }

  /** No id of a fragment, row or base path that was given out since may be given out again. */
  private Manifest.Builder restored() {
    Manifest today = head.manifest();
    Manifest.Builder next =
        past.manifest().toBuilder()
            .setVersion(head.version())
            .setNextRowId(Math.max(today.getNextRowId(), past.manifest().getNextRowId()))
            .clearConfig()
            .addAllConfig(today.getConfigList());
    Stream.of(today, past.manifest())
        .flatMapToLong(
            manifest ->
                LongStream.concat(
                    manifest.getFragmentsList().stream().mapToLong(DataFragment::getId),
                    manifest.hasMaxFragmentId()
                        ? LongStream.of(Integer.toUnsignedLong(manifest.getMaxFragmentId()))
                        : LongStream.empty()))
        .max()
        .ifPresent(id -> next.setMaxFragmentId((int) id));
    today.getBasePathsList().stream()
        .filter(
            base ->
                past.manifest().getBasePathsList().stream()
                    .noneMatch(known -> known.getId() == base.getId()))
        .forEach(next::addBasePaths);
    return next;
  }

  private boolean hasWhatOnlyThePastHad(ManifestFile later) {
    Set<DataFragment> back = new HashSet<>(past.manifest().getFragmentsList());
    head.manifest().getFragmentsList().forEach(back::remove);
    return back.isEmpty() || !Collections.disjoint(back, later.manifest().getFragmentsList());
  }

  private void requireRestorable() {
    KnownFeatures.requireRewritable(head.file());
    KnownFeatures.requireRewritable(past);
    if (FeatureFlag.NON_REUSABLE_FIELD_IDS.isSetIn(head.manifest())
        && !head.manifest().getFieldsList().equals(past.manifest().getFieldsList())) {
      throw new UnsupportedTableException(
          "%s keeps a record of its field ids, and its columns have changed since version %d; restore it with Lance"
              .formatted(table, past.version()));
    }
  }
}
