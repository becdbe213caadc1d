package io.laketender.table.ducklake.internal.cleanup;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.table.History;
import io.laketender.core.table.Retention;
import io.laketender.table.ducklake.DuckLakeOptions.Cleanup;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.Settings;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.job.Replacements;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A lake's snapshots and files, for one cleanup. */
public final class LakeHistory implements History {
  private final Lake lake;
  private final Options options;
  private final CleanupRules rules;
  private final Instant began;
  private final Inventory planned;

  private @Nullable Listing listing;
  private @Nullable FileSurvey survey;
  private @Nullable Recheck recheck;
  private final Set<Location> alreadyGone = new HashSet<>();

  /** The catalog as it was last read while deleting. */
  private record Recheck(
      long snapshot,
      References reached,
      References scheduled,
      Map<Location, List<Long>> scheduledIds) {}

  public LakeHistory(Lake lake, Options options) {
    this.lake = lake;
    this.options = options;
    began = lake.now();
    Map.Entry<Settings, Inventory> read =
        lake.read(options, session -> Map.entry(session.settings(), Inventory.read(session)));
    rules = new CleanupRules(options, read.getKey());
    planned = read.getValue();
  }

  @Override
  public List<Version> versions() {
    return planned.snapshots().stream()
        .map(snapshot -> new Version(snapshot.id(), snapshot.time(), List.of()))
        .toList();
  }

  @Override
  public Retention retention() {
    return rules.retention(began);
  }

  @Override
  public List<String> warnings() {
    if (CleanupRules.isNarrowed(options)) {
      return List.of(
          "nothing is cleaned up for a part of a lake, since its snapshots span all tables");
    }
    Retention retention = retention();
    boolean keepsAll =
        rules.removes(Cleanup.SNAPSHOTS)
            && retention.olderThan().isEmpty()
            && retention.retainVersions().isEmpty()
            && retention.onlyVersions().isEmpty();
    return Stream.concat(
            keepsAll
                ? Stream.of(
                    "no snapshot expires without --older-than or the lake's option"
                        + " expire_older_than")
                : Stream.empty(),
            survey == null ? Stream.empty() : survey.warnings().stream())
        .toList();
  }

  @Override
  public List<UnreachedFile> unreachedWithout(Set<Long> expired) {
    return unreached(expired, Replacements.NONE);
  }

  @Override
  public List<UnreachedFile> unreachedAfter(List<RewriteTask> tasks, Set<Long> expired) {
    return unreached(expired, Replacements.of(tasks));
  }

  @Override
  public long bytesFreedWithout(Set<Long> expired) {
    return freedInTime(expired).mapToLong(ObjectInfo::size).sum();
  }

  /** A merged file is scheduled at once, a rewritten one when its snapshots have expired. */
  @Override
  public Optional<Instant> replacedFilesExpire(List<RewriteTask> tasks, Instant now) {
    Optional<Instant> scheduled =
        Replacements.of(tasks).endedFileIds().isEmpty()
            ? Optional.of(now)
            : History.super.replacedFilesExpire(tasks, now);
    return scheduled.flatMap(since -> rules.fileDelay(now).map(since::plus));
  }

  @Override
  public OptionalLong storedBytes() {
    Stream<ObjectInfo> registered =
        planned.files().stream()
            .flatMap(file -> listing().find(planned.dataPath().resolve(file.path())).stream());
    Stream<ObjectInfo> named =
        listing().files().stream().filter(file -> FileSurvey.hasDuckLakeName(file.location()));
    Map<Location, Long> sizes = new HashMap<>();
    Stream.of(registered, named, freedInTime(Set.of()))
        .flatMap(files -> files)
        .forEach(file -> sizes.put(listing().identity(file.location()), file.size()));
    return OptionalLong.of(sizes.values().stream().mapToLong(Long::longValue).sum());
  }

  @Override
  public long metadataBytes(Set<Long> versions) {
    return 0;
  }

  @Override
  public Set<Long> expire(Set<Long> versions) {
    recheck = null;
    return new Expiry(lake, options).remove(versions);
  }

  /** A file that is planned as scheduled must be so by now, and an orphan must still be unknown. */
  @Override
  public List<UnreachedFile> stillUnreached(List<UnreachedFile> files) {
    if (recheck != null
        && recheck.snapshot()
            != lake.read(options, session -> SnapshotRow.latest(session.sql()).id())) {
      recheck = null;
    }
    Recheck now = recheck();
    return files.stream()
        .filter(file -> !now.reached().include(file.file().location()))
        .filter(file -> now.scheduled().include(file.file().location()) == file.verified())
        .toList();
  }

  @Override
  public void deleted(List<Location> files) {
    List<Location> gone = Stream.concat(files.stream(), alreadyGone.stream()).toList();
    alreadyGone.clear();
    List<Long> ids =
        gone.stream()
            .flatMap(file -> recheck().scheduledIds().getOrDefault(file, List.of()).stream())
            .toList();
    if (!ids.isEmpty()) {
      lake.change(
          options,
          sql ->
              sql.executeForIds(
                  "DELETE FROM {files_scheduled_for_deletion} WHERE data_file_id", ids));
    }
  }

  private List<UnreachedFile> unreached(Set<Long> expired, Replacements replacements) {
    if (!rules.removes(Cleanup.OLD_FILES) && !rules.removes(Cleanup.ORPHANS)) {
      return List.of();
    }
    survey = new FileSurvey(planned, leaving(expired, replacements), listing(), rules, began);
    alreadyGone.clear();
    alreadyGone.addAll(survey.missing());
    return survey.unreached();
  }

  private Stream<ObjectInfo> freedInTime(Set<Long> expired) {
    Set<Inventory.Registered> leaving = leaving(expired, Replacements.NONE);
    return new FileSurvey(planned, leaving, listing(), rules.inTime(), began)
        .unreached().stream().map(UnreachedFile::file);
  }

  /** The files that the planned commits and then the expiry will schedule. */
  private Set<Inventory.Registered> leaving(Set<Long> expired, Replacements replacements) {
    NavigableSet<Long> retained = planned.snapshotIdsWithout(expired);
    Set<Inventory.Registered> leaving =
        new HashSet<>(expired.isEmpty() ? List.of() : planned.deadFiles(retained));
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
      Inventory now = lake.read(options, Inventory::read);
      recheck =
          new Recheck(
              now.latestSnapshot(),
              new References(now, now.files().stream().map(Inventory.Registered::path), listing()),
              new References(
                  now, now.scheduled().stream().map(Inventory.Scheduled::path), listing()),
              now.scheduled().stream()
                  .collect(
                      groupingBy(
                          file -> now.dataPath().resolve(file.path()),
                          mapping(Inventory.Scheduled::id, toList()))));
    }
    return recheck;
  }
}
