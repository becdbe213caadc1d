package io.laketender.table.lance.internal.cleanup;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.CleanupPolicy;
import io.laketender.core.table.Environment;
import io.laketender.core.table.History;
import io.laketender.table.lance.internal.layout.CommitStoreView;
import io.laketender.table.lance.internal.layout.ExternalCommits;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.ManifestSummary;
import io.laketender.table.lance.internal.layout.TableConfig;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The versions of one branch of a table, loaded for one cleanup. */
public final class LanceHistory implements History {
  private final Environment environment;
  private final TableFolder table;
  private final CleanupSettings settings;
  private final ReachableFiles reachable;
  private final ManifestListing listing;
  private final Expiry expiry;
  private final Set<String> warnings = new LinkedHashSet<>();
  private @Nullable Set<String> remainingNames;
  private @Nullable Inventory inventory;
  private boolean knowsClones;
  private boolean sweptIndexFolders;
  private @Nullable Set<String> committedNames;

  /** Reads every manifest and ref. Files are listed later, so that no new one looks unnamed. */
  public LanceHistory(
      Environment environment, TableFolder table, CleanupSettings settings, Clones clones) {
    this.environment = environment;
    this.table = table;
    this.settings = settings;
    this.reachable = new ReachableFiles(environment, table, clones);
    this.listing = reachable.refresh();
    this.expiry = new Expiry(environment, listing, settings.pruneTagged());
    if (settings.paused()) {
      warnings.add(TableConfig.PAUSED_REASON);
    }
  }

  @Override
  public List<Version> versions() {
    Map<ObjectInfo, Instant> committed = new HashMap<>();
    reachable.history().manifests().forEach(each -> committed.put(each.file(), each.committed()));
    List<Version> versions = new ArrayList<>();
    // A damaged manifest is no younger than the next one, and the latest is sound.
    Instant time = Instant.MAX;
    for (Map.Entry<Long, ObjectInfo> each : listing.versions().descendingMap().entrySet()) {
      time = committed.getOrDefault(each.getValue(), time);
      versions.add(new Version(each.getKey(), time, expiry.holdsOn(each.getKey())));
    }
    Collections.reverse(versions);
    return versions;
  }

  @Override
  public CleanupPolicy policy() {
    return settings.policy();
  }

  @Override
  public Location scratchFolder() {
    return table.folder(TableFolder.DATA);
  }

  @Override
  public List<String> warnings() {
    return Stream.concat(warnings.stream(), expiry.warnings().stream()).toList();
  }

  @Override
  public List<UnreachedFile> unreached(Set<Long> expired, List<RewriteTask> planned) {
    Predicate<ManifestSummary> retained = notAmong(expired);
    requireSound(expired);
    requireFilesOf(retained);
    List<UnreachedFile> files = unreachedBy(namesAfter(planned, retained));
    if (files.isEmpty() || knowsClones) {
      return files;
    }
    knowsClones = true;
    reachable.includeClones(warnings::add);
    return unreachedBy(namesAfter(planned, retained));
  }

  private Set<String> namesAfter(List<RewriteTask> planned, Predicate<ManifestSummary> retained) {
    Set<String> names = reachable.protectedNames(retained);
    if (planned.isEmpty()) {
      return names;
    }
    Set<Long> replaced = new HashSet<>();
    planned.forEach(task -> task.sources().forEach(source -> replaced.add(source.id())));

    // The next version will have all of today's but for the replaced fragments and the transaction.
    Predicate<ManifestSummary> latest = manifest -> manifest.file().equals(listing.latest());
    reachable
        .history()
        .forEachFragment(
            latest,
            (manifest, fragment) -> {
              if (!replaced.contains(fragment.getId())) {
                NamedFile.of(fragment).forEach(file -> names.add(file.name()));
              }
            });
    reachable
        .history()
        .manifests()
        .filter(latest)
        .flatMap(manifest -> manifest.indexes().stream())
        .forEach(index -> names.add(FilePaths.folderName(index)));
    return names;
  }

  @Override
  public long storedBytes() {
    long files = inventory().owned().stream().mapToLong(owned -> owned.file().size()).sum();
    return files + metadataBytes(listing.versions().keySet());
  }

  @Override
  public long metadataBytes(Set<Long> versions) {
    return manifestsOf(versions).stream().mapToLong(ObjectInfo::size).sum();
  }

  @Override
  public Expired expire(Set<Long> versions) {
    remainingNames = null;
    Optional<ExternalCommits> external = CommitStoreView.behind(environment.store(), table);
    external.ifPresent(commits -> commits.prepareExpiry(listing));
    Expired expired =
        new Expired(versions.isEmpty() ? versions : expiry.remove(versions), expiry.failures());
    external.ifPresent(this::forgetExpired);
    return expired;
  }

  /** An entry that stays does no harm, so it must not hide which versions went. */
  private void forgetExpired(ExternalCommits commits) {
    try {
      commits.forgetExpired(
          ManifestListing.of(environment.store(), table), environment.clock().instant());
    } catch (StorageException e) {
      warnings.add("the commit store keeps entries of expired versions: " + e.getMessage());
    }
  }

  @Override
  public List<UnreachedFile> stillUnreached(List<UnreachedFile> files) {
    int manifestsRead = reachable.manifestsRead();
    ManifestListing now = reachable.refresh();
    if (now.versions().values().stream().anyMatch(reachable.damaged()::containsKey)) {
      return List.of();
    }
    if (remainingNames == null || reachable.manifestsRead() != manifestsRead) {
      remainingNames = reachable.protectedNames(manifest -> !expiry.hasRemoved(manifest.file()));
    }
    Set<String> names = remainingNames;
    Location folder = table.location();
    return files.stream()
        .filter(file -> !names.contains(OwnedFile.ownerOf(folder, file.file())))
        .toList();
  }

  /** A folder of sidecars or of an index serves one owner, so no writer will need it again. */
  @Override
  public void deleted(List<Location> files) {
    files.stream()
        .flatMap(file -> OwnedFile.foldersAround(table.location(), file))
        .distinct()
        .sorted(Comparator.reverseOrder())
        .forEach(environment.store()::removeIfEmpty);
    if (!sweptIndexFolders && !settings.paused()) {
      sweptIndexFolders = true;
      removeEmptyIndexFolders();
    }
  }

  /** Older releases of Lance deleted an old index's files, and left its folder. */
  private void removeEmptyIndexFolders() {
    List<Location> empty =
        environment.store().listFolders(table.folder(TableFolder.INDICES)).stream()
            .filter(
                folder ->
                    OwnedFile.isIndexFolder(folder) && !inventory().present().contains(folder))
            .toList();
    Set<String> named =
        empty.isEmpty()
            ? Set.of()
            : reachable.protectedNames(manifest -> !expiry.hasRemoved(manifest.file()));
    empty.stream()
        .filter(folder -> !named.contains(folder.name()))
        .forEach(environment.store()::removeIfEmpty);
  }

  /** Any file may be one that a damaged manifest names, so such a version can only expire. */
  private void requireSound(Set<Long> expired) {
    listing
        .versions()
        .forEach(
            (version, manifest) -> {
              DamagedFileException damage = reachable.damaged().get(manifest);
              if (damage != null && !expired.contains(version)) {
                throw new LaketenderException(
                    "%s, or let version %d expire; until then nothing is cleaned up"
                        .formatted(damage.getMessage(), version),
                    damage);
              }
            });
  }

  private List<UnreachedFile> unreachedBy(Set<String> protectedNames) {
    if (committedNames == null) {
      committedNames = reachable.committedNames();
    }
    Set<String> verified = committedNames;
    return inventory().owned().stream()
        .filter(owned -> !protectedNames.contains(owned.owner()))
        .map(owned -> new UnreachedFile(owned.file(), verified.contains(owned.owner())))
        .toList();
  }

  /** A missing file means damage or a wrong idea of where files lie; neither is safe to clean. */
  private void requireFilesOf(Predicate<ManifestSummary> retained) {
    Set<ObjectInfo> listed = new HashSet<>(listing.versions().values());
    Location folder = table.location();
    NamedFile.forEach(
        reachable.history(),
        retained.and(manifest -> listed.contains(manifest.file())),
        (manifest, file) -> {
          if (file.own() && file.essential() && isMissing(file.in(folder), manifest)) {
            throw new LaketenderException(
                "%s is missing, though version %d needs it; run repair --from BACKUP, or else repair --drop-damaged and expire that version"
                    .formatted(file.in(folder), manifest.version()));
          }
        });
  }

  /** A listing leaves out links, and another cleanup may have taken the version with its files. */
  private boolean isMissing(Location file, ManifestSummary manifest) {
    ObjectStore store = environment.store();
    return !inventory().present().contains(file)
        && store.stat(file).isEmpty()
        && store.stat(manifest.location()).isPresent();
  }

  private Inventory inventory() {
    if (inventory == null) {
      inventory = Inventory.take(environment, listing);
      List<Location> foreign = inventory.foreign();
      if (!foreign.isEmpty()) {
        warnings.add(
            "%d file(s) that Lance did not write are left alone, such as %s"
                .formatted(foreign.size(), Collections.min(foreign)));
      }
    }
    return inventory;
  }

  private Predicate<ManifestSummary> notAmong(Set<Long> versions) {
    Set<ObjectInfo> manifests = new HashSet<>(manifestsOf(versions));
    return manifest -> !manifests.contains(manifest.file());
  }

  private List<ObjectInfo> manifestsOf(Set<Long> versions) {
    return versions.stream()
        .sorted()
        .map(listing.versions()::get)
        .filter(Objects::nonNull)
        .toList();
  }
}
