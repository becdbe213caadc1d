package io.laketender.table.ducklake.internal.cleanup;

import io.laketender.core.LaketenderException;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Whether a data path is this catalog's own. A copy of a catalog names the same folders as the
 * original, and each would delete files that only the other still reads. So the first cleanup
 * leaves a {@link Claim} there, and later ones delete only for the catalog that made it.
 */
final class Ownership {
  /** A younger file that the catalog does not know is taken for an open transaction's. */
  private static final Duration TRANSACTION = Duration.ofHours(1);

  /**
   * How long other lakes on the same data path get to be cleaned, and so to make themselves known.
   */
  private static final Duration NOTICE = Duration.ofDays(7);

  private static final String REMEDY =
      "if no other catalog uses this data path, run once with --claim-data-path";

  private final ObjectStore store;
  private final Location root;
  private final String dataPath;
  private final CatalogIdentity identity;
  private final List<SnapshotRow> snapshots;
  private final boolean takesOver;
  private final Optional<Claim> claim;
  private final List<Claim> otherLakes;

  /** {@code claims} must have been read before the catalog, which is then never behind its own. */
  Ownership(
      ObjectStore store,
      Inventory inventory,
      CatalogIdentity identity,
      List<Claim> claims,
      boolean takesOver) {
    this.store = store;
    this.root = inventory.dataPath().root();
    this.dataPath = store.canonical(root).toString();
    this.identity = identity;
    this.snapshots = inventory.snapshots();
    this.takesOver = takesOver;
    this.claim = claims.stream().filter(each -> each.lake().equals(identity.lake())).findFirst();
    this.otherLakes = claims.stream().filter(each -> !each.lake().equals(identity.lake())).toList();
  }

  /** Throws if another copy of this catalog has claimed the data path. */
  void requireOwn() {
    if (takesOver || claim.isEmpty()) {
      return;
    }
    Claim owner = claim.get();
    if (owner.dataPath().equals(dataPath) && !owner.catalog().equals(identity.place())) {
      throw refusal(
          "belongs to the catalog " + owner.catalog() + ", of which this one may be a copy");
    }
    boolean continues =
        latest().id() >= owner.snapshot()
            && snapshots.stream()
                .noneMatch(
                    each ->
                        each.id() == owner.snapshot() && !each.time().equals(owner.snapshotTime()));
    if (!continues) {
      throw refusal(
          "belongs to the catalog " + owner.catalog() + ", whose snapshots this one lacks");
    }
  }

  /**
   * Where no claim settles it, a sign that this catalog is a stale copy: a file that it does not
   * know, and that was written after its clients' last commit.
   */
  Optional<String> doubt(FileSurvey survey, Instant now) {
    if (takesOver || claim.filter(own -> !mayBeTheOriginals(own)).isPresent()) {
      return Optional.empty();
    }
    Stream<ObjectInfo> orphans =
        survey.unreached().stream().filter(file -> !file.verified()).map(UnreachedFile::file);
    // Tables that this catalog lacks may be newer than it, unless another lake accounts for them.
    return Stream.concat(
            orphans, otherLakes.isEmpty() ? survey.inUnknownTables().stream() : Stream.empty())
        .filter(file -> FileSurvey.hasDuckLakeName(file.location()))
        .filter(
            file ->
                file.modified().isAfter(identity.lastWrite())
                    && file.modified().isBefore(now.minus(TRANSACTION)))
        .findFirst()
        .map(
            file ->
                "%s is unknown to this catalog and newer than its last write, so the catalog may be a stale copy, and no file is deleted; %s"
                    .formatted(file.location(), REMEDY));
  }

  /** Why files that this catalog does not know may not be orphans, if other lakes live here too. */
  Optional<String> sharing() {
    return otherLakes.stream()
        .filter(other -> !takesOver)
        .findFirst()
        .map(
            other ->
                "the catalog %s uses this data path too, so no orphan is deleted; %s"
                    .formatted(other.catalog(), REMEDY));
  }

  /** Whether any other lake on this data path would have made itself known by now. */
  boolean isEstablished(Instant now) {
    return takesOver || claim.filter(own -> own.since().plus(NOTICE).isBefore(now)).isPresent();
  }

  /** Records that this catalog, as it is now, owns the data path. */
  void renew(Instant now) {
    Instant since = claim.map(Claim::since).orElse(now);
    Claim renewed =
        new Claim(
            identity.lake(),
            identity.place(),
            identity.instance(),
            dataPath,
            latest().id(),
            latest().time(),
            since);
    if (!claim.equals(Optional.of(renewed))) {
      renewed.write(store, root);
    }
    if (takesOver && !otherLakes.isEmpty()) {
      store.delete(otherLakes.stream().map(other -> other.file(root)).toList());
    }
  }

  /**
   * A server that is restored from a disk image looks like the original after a restart. Beside
   * other lakes, unknown files say nothing about which it is.
   */
  private boolean mayBeTheOriginals(Claim own) {
    return own.dataPath().equals(dataPath)
        && !own.instance().equals(identity.instance())
        && otherLakes.isEmpty();
  }

  private SnapshotRow latest() {
    return snapshots.get(snapshots.size() - 1);
  }

  private LaketenderException refusal(String problem) {
    return new LaketenderException(
        "%s %s, so nothing is cleaned up; %s".formatted(root, problem, REMEDY));
  }
}
