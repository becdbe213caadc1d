package com.example.lines.adapter;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import com.example.lines.DataFile;
import com.example.lines.LinesTable;
import com.example.lines.Manifest;
import io.laketender.core.LaketenderException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.CleanupPolicy;
import io.laketender.core.table.CleanupPolicy.Orphans;
import io.laketender.core.table.History;
import io.laketender.core.table.Retention;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Tells a cleanup which files the versions reach. The manifests are read before any listing. */
record LinesHistory(LinesTable table, List<Manifest> manifests, Options options)
    implements History {
  private static final Duration WEEK = Duration.ofDays(7);

  @Override
  public List<Version> versions() {
    return manifests.stream()
        .map(manifest -> new Version(manifest.version(), manifest.committed(), List.of()))
        .toList();
  }

  @Override
  public CleanupPolicy policy() {
    boolean unverifiedToo = options.isOn(CommonOptions.DELETE_UNVERIFIED);
    return new CleanupPolicy(
        Retention.KEEP_ALL.overriddenBy(options).orElse(WEEK),
        unverifiedToo ? Orphans.ALL : Orphans.abandoned(Cutoff.age(WEEK)),
        OptionalLong.empty());
  }

  @Override
  public List<UnreachedFile> unreached(Set<Long> expired, List<RewriteTask> planned) {
    Set<Location> reached = namedBy(manifests.stream().filter(m -> !expired.contains(m.version())));
    // What the planned tasks leave of the latest version stays, even if that version expires.
    List<DataFile> left = new ArrayList<>(manifests.get(manifests.size() - 1).files());
    planned.forEach(task -> left.removeAll(FileList.of(task.payload()).files()));
    left.forEach(file -> reached.add(table.root().resolve(file.path())));

    Map<Location, ObjectInfo> stored = ownFiles();
    for (Location file : reached) {
      if (stored.remove(file) == null) {
        throw new LaketenderException(file + " is missing; restore it before any cleanup");
      }
    }
    Set<Location> named = namedBy(manifests.stream());
    return stored.values().stream()
        .map(file -> new UnreachedFile(file, named.contains(file.location())))
        .toList();
  }

  @Override
  public Expired expire(Set<Long> versions) {
    Set<Long> gone = new TreeSet<>(versions);
    gone.remove(table.latest().version());
    Map<Location, StorageException> undeleted = new HashMap<>();
    gone.forEach(one -> undeleted.putAll(table.store().delete(List.of(table.manifestOf(one)))));
    gone.removeIf(one -> undeleted.containsKey(table.manifestOf(one)));
    return new Expired(gone, undeleted);
  }

  @Override
  public List<UnreachedFile> stillUnreached(List<UnreachedFile> files) {
    Set<Location> reached = namedBy(table.manifests().stream());
    return files.stream().filter(file -> !reached.contains(file.file().location())).toList();
  }

  @Override
  public long storedBytes() {
    return ownFiles().values().stream().mapToLong(ObjectInfo::size).sum()
        + manifests.stream().mapToLong(manifest -> manifest.toBytes().length).sum();
  }

  @Override
  public long metadataBytes(Set<Long> versions) {
    return manifests.stream()
        .filter(manifest -> versions.contains(manifest.version()))
        .mapToLong(manifest -> manifest.toBytes().length)
        .sum();
  }

  @Override
  public Location scratchFolder() {
    return table.root();
  }

  @Override
  public void deleted(List<Location> files) {}

  @Override
  public List<String> warnings() {
    return List.of();
  }

  private Set<Location> namedBy(Stream<Manifest> versions) {
    return versions
        .flatMap(manifest -> manifest.files().stream())
        .map(file -> table.root().resolve(file.path()))
        .collect(toCollection(HashSet::new));
  }

  /** Data files, and what a crash left of a write. Whatever else lies here is not ours. */
  private Map<Location, ObjectInfo> ownFiles() {
    try (Stream<ObjectInfo> objects = table.store().list(table.root())) {
      return objects
          .filter(
              object ->
                  DataFile.isPath(object.location().relativeTo(table.root()))
                      || object.location().name().startsWith(ObjectStore.STAGING_PREFIX))
          .collect(toMap(ObjectInfo::location, object -> object, (a, b) -> a, HashMap::new));
    }
  }
}
