package io.laketender.table.ducklake.internal.cleanup;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.CleanupPolicy;
import io.laketender.core.table.DelayedDeletion;
import io.laketender.core.table.History;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.DuckLakeOptions.Cleanup;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.job.Replacements;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A lake's snapshots and files, for one cleanup. */
public final class LakeHistory implements History, DelayedDeletion {
  private final Lake lake;
  private final Options options;
  private final CleanupRules rules;
  private final Instant began;
  private final Inventory planned;
  private final List<Claim> claims;
  private final Set<String> warnings = new LinkedHashSet<>();
  private @Nullable Ownership confirmed;
  private @Nullable Listing listing;
  private @Nullable Recheck recheck;
  private final Set<Location> alreadyGone = new HashSet<>();

  public LakeHistory(Lake lake, Options options, Instant now) {
    this.lake = lake;
    this.options = options;
    began = now;
    Session opened = lake.read(options, session -> session);
    rules = new CleanupRules(options, opened.settings());
    claims =
        rules.deletesFiles() ? Claim.readAll(lake.store(), opened.dataPath().root()) : List.of();
    planned = lake.read(options, Inventory::read);
  }

  @Override
  public List<Version> versions() {
    return planned.snapshots().stream()
        .map(snapshot -> new Version(snapshot.id(), snapshot.time(), List.of()))
        .toList();
  }

  @Override
  public CleanupPolicy policy() {
    return rules.policy(began);
  }

  @Override
  public Location scratchFolder() {
    return Claim.folder(planned.dataPath().root());
  }

  @Override
  public List<String> warnings() {
    if (CleanupRules.isNarrowed(options)) {
      return List.of(
          "nothing is cleaned up for a part of a lake, since its snapshots span all tables");
    }
    List<String> all = new ArrayList<>();
    if (rules.removes(Cleanup.SNAPSHOTS) && rules.retention().keepsAll()) {
      all.add("no snapshot expires without --older-than or the lake's option expire_older_than");
    }
    all.addAll(warnings);
    return all;
  }

  @Override
  public List<UnreachedFile> unreached(Set<Long> expired, List<RewriteTask> tasks) {
    if (!rules.deletesFiles()) {
      return List.of();
    }
    CatalogIdentity identity = lake.read(options, session -> CatalogIdentity.read(session.sql()));
    Ownership ownership =
        new Ownership(
            lake.store(), planned, identity, claims, options.isOn(DuckLakeOptions.CLAIM_DATA_PATH));
    ownership.requireOwn();
    boolean takesAbandonedTables = rules.isAboutOrphansAlone() || ownership.isEstablished(began);
    FileSurvey survey =
        new FileSurvey(
            planned,
            leaving(expired, Replacements.of(tasks)),
            listing(),
            rules,
            takesAbandonedTables,
            began);
    warnings.addAll(survey.warnings());
    alreadyGone.clear();
    alreadyGone.addAll(survey.missing());
    List<UnreachedFile> scheduled =
        survey.unreached().stream().filter(UnreachedFile::verified).toList();
    Optional<String> doubt = ownership.doubt(survey, began);
    confirmed = doubt.isEmpty() ? ownership : null;
    if (doubt.isPresent() && !rules.orphans(began).evenAfterLatestCommit()) {
      if (!scheduled.isEmpty()) {
        throw new LaketenderException(doubt.get());
      }
      warnings.add(doubt.get());
      return List.of();
    }
    if (!rules.removes(Cleanup.ORPHANS)) {
      return scheduled;
    }
    ownership.sharing().ifPresent(warnings::add);
    return ownership.sharing().isPresent() ? scheduled : survey.unreached();
  }

  @Override
  public long bytesFreedWithout(Set<Long> expired) {
    return freedInTime(expired).mapToLong(ObjectInfo::size).sum();
  }

  /** A merged file is scheduled at once, a rewritten one when its snapshots have expired. */
  @Override
  public Optional<Instant> replacedFilesExpire(
      List<RewriteTask> tasks, Optional<Instant> versionsExpire) {
    Optional<Instant> scheduled =
        Replacements.of(tasks).endedFileIds().isEmpty() ? Optional.of(began) : versionsExpire;
    return scheduled.flatMap(since -> rules.fileDelay(began).map(since::plus));
  }

  @Override
  public long storedBytes() {
    Stream<ObjectInfo> registered =
        planned.files().stream()
            .flatMap(file -> listing().find(planned.dataPath().resolve(file.path())).stream());
    Stream<ObjectInfo> named =
        listing().files().stream().filter(file -> FileSurvey.hasDuckLakeName(file.location()));
    Map<Location, Long> sizes = new HashMap<>();
    Stream.of(registered, named, freedInTime(Set.of()))
        .flatMap(files -> files)
        .forEach(file -> sizes.put(listing().identity(file.location()), file.size()));
    return sizes.values().stream().mapToLong(Long::longValue).sum();
  }

  @Override
  public long metadataBytes(Set<Long> versions) {
    return 0;
  }

  @Override
  public Expired expire(Set<Long> versions) {
    recheck = null;
    try {
      if (confirmed != null) {
        confirmed.renew(began);
      }
    } catch (StorageException e) {
      // The disk may be full, and the deletes that follow are the cure.
      warnings.add("this catalog's claim on the data path was not recorded: " + e.getMessage());
    }
    return new Expired(
        sweeps(versions) ? new Expiry(lake, options).remove(versions) : versions, Map.of());
  }

  @Override
  public List<UnreachedFile> stillUnreached(List<UnreachedFile> files) {
    if (recheck != null
        && recheck.snapshot()
            != lake.read(options, session -> SnapshotRow.latest(session.sql()).id())) {
      recheck = null;
    }
    return files.stream().filter(recheck()::confirms).toList();
  }

  @Override
  public void deleted(List<Location> files) {
    List<Location> gone = Stream.concat(files.stream(), alreadyGone.stream()).toList();
    alreadyGone.clear();
    List<Long> ids = gone.stream().flatMap(file -> recheck().scheduledIds(file)).toList();
    if (!ids.isEmpty()) {
      lake.change(
          options,
          sql ->
              sql.executeForIds(
                  "DELETE FROM {files_scheduled_for_deletion} WHERE data_file_id", ids));
    }
    files.stream()
        .flatMap(file -> recheck().foldersAround(file))
        .distinct()
        .sorted(Comparator.reverseOrder())
        .forEach(lake.store()::removeIfEmpty);
  }

  /** A run that was killed in its expiry has left files that no snapshot sees. */
  private boolean sweeps(Set<Long> expired) {
    return !expired.isEmpty()
        || (rules.removes(Cleanup.SNAPSHOTS)
            && !planned.deadFiles(planned.snapshotIdsWithout(expired)).isEmpty());
  }

  private Stream<ObjectInfo> freedInTime(Set<Long> expired) {
    Set<Inventory.Registered> leaving = leaving(expired, Replacements.NONE);
    return new FileSurvey(planned, leaving, listing(), rules.inTime(), false, began)
        .unreached().stream().map(UnreachedFile::file);
  }

  /** The files that the planned commits and then the expiry will schedule. */
  private Set<Inventory.Registered> leaving(Set<Long> expired, Replacements replacements) {
    NavigableSet<Long> retained = planned.snapshotIdsWithout(expired);
    Set<Inventory.Registered> leaving =
        new HashSet<>(sweeps(expired) ? planned.deadFiles(retained) : List.of());
    for (Inventory.Registered file : planned.files()) {
      boolean endsUnseen =
          replacements.endedFileIds().contains(file.id())
              && retained.ceiling(file.lifetime().begin()) == null;
      if (endsUnseen || replacements.removedFileIds().contains(file.id())) {
        leaving.add(file);
      }
    }
    return leaving;
  }

  private Listing listing() {
    if (listing == null) {
      listing = new Listing(lake.store(), planned.dataPath().root());
    }
    return listing;
  }

  private Recheck recheck() {
    if (recheck == null) {
      recheck = new Recheck(lake.read(options, Inventory::read), listing());
    }
    return recheck;
  }
}
