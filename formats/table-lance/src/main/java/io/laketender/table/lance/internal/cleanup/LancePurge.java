package io.laketender.table.lance.internal.cleanup;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsettledCommitException;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.table.Environment;
import io.laketender.core.table.Purgeable;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.internal.layout.KnownFeatures;
import io.laketender.table.lance.internal.layout.ManifestCache;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.Refs;
import io.laketender.table.lance.internal.layout.TableConfig;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.TextEntries;
import io.laketender.table.lance.internal.layout.VersionWriter;
import io.laketender.table.lance.internal.recovery.VersionLog;
import io.laketender.table.lance.proto.Transaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The parts of a purge that are Lance's own. */
public record LancePurge(
    Environment environment, TableFolder table, Options options, boolean paused)
    implements Purgeable.Purge {
  @Override
  public Optional<String> obstacle() {
    return paused ? Optional.of(TableConfig.PAUSED_REASON) : Optional.empty();
  }

  /** No index records which rows its tokens, keys and centroids came from. */
  @Override
  public Options forIndexes() {
    return options.with(LanceOptions.RETRAIN, true).without(LanceOptions.INDEX_NAMES);
  }

  @Override
  public Options forCleanup() {
    return options;
  }

  /**
   * The latest transaction may hold the predicate of a delete. The seal's names, as rewritten,
   * every fragment that an earlier version has and the latest lacks.
   */
  @Override
  public long seal() {
    VersionWriter writer = new VersionWriter(environment, table);
    ManifestCache past = new ManifestCache(environment.store(), environment.io());
    return writer
        .untilSettled(head -> seal(writer, head, past))
        .orElseThrow(
            () ->
                new LaketenderException(
                    "other writers of " + table + " always committed first; purge again later"));
  }

  private Optional<Long> seal(VersionWriter writer, TableHead head, ManifestCache past) {
    KnownFeatures.requireRewritable(head.file());
    past.load(head.listing().versions().values());
    Set<Long> gone = new TreeSet<>();
    past.forEachFragment(manifest -> true, (manifest, fragment) -> gone.add(fragment.getId()));
    head.manifest().getFragmentsList().forEach(fragment -> gone.remove(fragment.getId()));
    Transaction.Builder transaction = Transaction.newBuilder().setReadVersion(head.version());
    transaction.addAllProperties(TextEntries.of(Map.of(VersionLog.PURGE_PROPERTY, "true")));
    Transaction.Rewrite.Group.Builder group = transaction.getRewriteBuilder().addGroupsBuilder();
    gone.forEach(id -> group.addOldFragmentsBuilder().setId(id));
    VersionWriter.Attempt attempt = writer.append(head, head.manifest().toBuilder(), transaction);
    if (attempt instanceof VersionWriter.Unsettled unsettled) {
      throw new UnsettledCommitException(table.toString(), unsettled.cause());
    }
    return attempt instanceof VersionWriter.Won won ? Optional.of(won.version()) : Optional.empty();
  }

  /** Lance's clients leave no trace until they commit. */
  @Override
  public boolean hasEarlierClients() {
    return false;
  }

  @Override
  public List<String> finish(Instant began) {
    ManifestListing listing = ManifestListing.of(environment.store(), table);
    ManifestCache retained = new ManifestCache(environment.store(), environment.io());
    retained.load(listing.versions().values());
    Set<String> named = new HashSet<>();
    NamedFile.forEach(retained, manifest -> true, (manifest, file) -> named.add(file.name()));
    List<Location> left =
        Inventory.take(environment, listing).owned().stream()
            .filter(
                owned -> !named.contains(owned.owner()) && owned.file().modified().isBefore(began))
            .map(owned -> owned.file().location())
            .sorted()
            .toList();
    List<String> remnants = new ArrayList<>();
    if (!left.isEmpty()) {
      remnants.add(
          "%d file(s) that no version names are left, such as %s; a branch or a clone may need them, or else they are of a failed write and --delete-unverified takes them"
              .formatted(left.size(), left.get(0)));
    }
    Stream.concat(
            Stream.of(TableFolder.MAIN_BRANCH),
            Refs.readBranches(environment.store(), environment.io(), table.root()).stream()
                .map(Refs.Ref::name))
        .filter(branch -> !branch.equals(table.branch()))
        .forEach(
            branch ->
                remnants.add(
                    "the branch %s has files of its own, and may have the rows".formatted(branch)));
    return remnants;
  }

  @Override
  public List<String> beyondSight() {
    List<String> places =
        new ArrayList<>(
            List.of(
                "snippets of up to 8 bytes in text that the first release of Laketender compacted,"
                    + " which --rewrite-all clears"));
    TableHead.readAsStored(environment.store(), table).manifest().getBasePathsList().stream()
        .findAny()
        .ifPresent(
            any ->
                places.add(
                    "the files of " + table + " under other base paths, such as a clone's source"));
    return places;
  }
}
