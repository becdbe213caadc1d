package io.laketender.table.lance.internal.compaction;

import static java.util.stream.Collectors.toSet;

import io.laketender.core.plan.Fragment;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.Environment;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.read.DroppedColumns;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.internal.layout.DeletionFiles;
import io.laketender.table.lance.internal.layout.FeatureFlag;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.internal.layout.StoredFragments;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.Manifest;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Describes a version's fragments to the planner, from the manifest alone wherever it can. */
final class FragmentDescriber {
  private final ObjectStore store;
  private final FilePaths paths;
  private final IndexCoverage indexes;
  private final Set<Integer> fieldIds;
  private final Map<FileEntry, Long> droppedBytes = new ConcurrentHashMap<>();
  private final CompactionSettings settings;
  private final Set<Integer> leafIds;
  private final Set<Long> excluded;
  private final Optional<String> tableObstacle;
  private final long maxOverlays;
  private final boolean stableRowIds;

  FragmentDescriber(
      Environment environment,
      TableHead head,
      IndexCoverage indexes,
      CompactionSettings settings,
      Optional<String> tableObstacle) {
    Manifest manifest = head.manifest();
    this.store = environment.store();
    this.tableObstacle = tableObstacle;
    this.paths = new FilePaths(head.listing().table().location(), manifest);
    this.indexes = indexes;
    Set<ManifestSchema.Column> columns = ManifestSchema.columns(head.file().location(), manifest);
    this.fieldIds = columns.stream().map(ManifestSchema.Column::id).collect(toSet());

    this.settings = settings;
    this.leafIds = new HashSet<>(fieldIds);
    columns.forEach(column -> leafIds.remove(column.parentId()));
    this.excluded = settings.excludedFragments();
    this.maxOverlays = settings.maxOverlays();
    this.stableRowIds = FeatureFlag.STABLE_ROW_IDS.isSetIn(manifest);
    DroppedColumns dropped =
        new DroppedColumns(ManifestSchema.of(head.file().location(), manifest));
    List<Runnable> looks =
        manifest.getFragmentsList().stream()
            .flatMap(fragment -> FilePaths.dataFiles(fragment).stream())
            .filter(file -> dropped.areAmong(file.getFieldsList()))
            .<Runnable>map(file -> () -> measure(dropped, file))
            .toList();
    environment.io().run(looks, store.parallelism());
  }

  Fragment describe(DataFragment fragment) {
    List<FileEntry> files = FilePaths.dataFiles(fragment);
    long bytes = 0;
    for (FileEntry file : files) {
      StoredFragments.versionOf(file, paths);
      bytes += size(file);
    }
    Fragment described =
        new Fragment(
                fragment.getId(),
                fragment.getPhysicalRows(),
                deletedRows(fragment),
                bytes,
                files.size() + (DeletionFiles.hasFile(fragment) ? 1 : 0),
                String.join(",", indexes.segmentsOver(fragment.getId())),
                settings.rewritesAll()
                    || erases(fragment)
                    || fragment.getOverlaysCount() > maxOverlays,
                obstacleTo(fragment))
            .withDroppedBytes(
                files.stream().mapToLong(file -> droppedBytes.getOrDefault(file, 0L)).sum());
    if (settings.erases() && !settings.rewritesAll() && !erases(fragment)) {
      return described.excluded("no row is deleted");
    }
    return excluded.contains(fragment.getId())
        ? described.excluded("excluded by " + LanceOptions.EXCLUDED_FRAGMENT_IDS)
        : described;
  }

  private boolean erases(DataFragment fragment) {
    return settings.erases() && Residue.mayBeIn(fragment);
  }

  private Optional<String> obstacleTo(DataFragment fragment) {

    if (fragment.getPhysicalRows() == 0) {
      return Optional.of("the manifest records no rows for them");
    }
    return tableObstacle.or(() -> obstacleInEntry(fragment)).or(() -> indexes.obstacleTo(fragment));
  }

  private Optional<String> obstacleInEntry(DataFragment fragment) {
    if (fragment.hasExternalRowIds()
        || fragment.hasExternalCreatedVersions()
        || fragment.hasExternalUpdatedVersions()
        || (stableRowIds && !fragment.hasRowIds())) {
      return Optional.of("their stable row ids are kept outside the manifest");
    }
    // A rewrite could not carry forward what it does not understand.
    if (hasUnknownFields(fragment)) {
      return Optional.of("the manifest says more about them than this release understands");
    }
    // Lance reads the first file, but its next commit switches to the last. Either may be wanted.
    return hasFieldInTwoFiles(fragment)
        ? Optional.of(
            "two of their files hold the same field; write once with Lance, which mends that")
        : Optional.empty();
  }

  private boolean hasFieldInTwoFiles(DataFragment fragment) {
    Set<Integer> seen = new HashSet<>();
    return fragment.getFilesCount() > 1
        && !fragment.getFilesList().stream()
            .flatMap(file -> file.getFieldsList().stream())
            .filter(leafIds::contains)
            .allMatch(seen::add);
  }

  private static boolean hasUnknownFields(DataFragment fragment) {
    return !fragment.getUnknownFields().isEmpty()
        || !fragment.getDeletionFile().getUnknownFields().isEmpty()
        || fragment.getOverlaysList().stream().anyMatch(each -> !each.getUnknownFields().isEmpty())
        || FilePaths.dataFiles(fragment).stream()
            .anyMatch(each -> !each.getUnknownFields().isEmpty());
  }

  private void measure(DroppedColumns dropped, FileEntry file) {
    DataFile entry =
        new DataFile(
            paths.of(file),
            size(file),
            StoredFragments.versionOf(file, paths),
            file.getFieldsList(),
            file.getColumnIndicesList());
    droppedBytes.put(file, dropped.bytesIn(store, entry));
  }

  private long size(FileEntry file) {
    long recorded = StoredFragments.recordedSize(file);
    // A file that holds only dropped columns is never read, and need not even be there.
    if (recorded != 0 || Collections.disjoint(fieldIds, file.getFieldsList())) {
      return recorded;
    }
    Location location = paths.of(file);
    return store.stat(location).orElseThrow(() -> StorageException.notFound(location)).size();
  }

  private long deletedRows(DataFragment fragment) {
    long recorded = fragment.getDeletionFile().getDeletedRows();
    return recorded != 0
        ? recorded
        : DeletionFiles.read(store, paths, fragment).getLongCardinality();
  }
}
