package io.laketender.table.lance.internal.recovery;

import com.google.protobuf.ByteString;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.internal.layout.DeletionFiles;
import io.laketender.table.lance.internal.layout.FeatureFlag;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.ManifestCache;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.proto.BasePath;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Manifest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Where a backup keeps the files of one branch, and how its manifests name them there.
 *
 * <p>A base path within the table, as a branch has, moves along with the table. The files under any
 * other, as a shallow clone has, become the copy's own.
 */
final class Relocation {
  private static final String BLOBS_WITH_URIS = "lance.blob.v2";
  private static final String ORIGINALS = "_original_manifests";

  private final ObjectStore store;
  private final TableFolder source;
  private final TableFolder copy;
  private final Map<BasePath, Optional<Location>> movedBases = new ConcurrentHashMap<>();

  Relocation(ObjectStore store, TableFolder source, Location backup) {
    this.store = store;
    this.source = source;
    this.copy = new TableFolder(backup, source.branch());
  }

  TableFolder copy() {
    return copy;
  }

  /** Where the source's own bytes are kept, for a repair, of a manifest that had to be changed. */
  Location originals() {
    return copy.folder(ORIGINALS);
  }

  /** The place in the backup of each data file, deletion file and index folder. */
  Map<Location, Location> places(ManifestCache manifests) {
    Map<Location, Location> places = new HashMap<>();
    manifests.forEachFragment(
        any -> true, (summary, fragment) -> addPlaces(summary.layout(), fragment, places));
    manifests
        .manifests()
        .forEach(
            summary -> {
              Manifest layout = summary.layout();
              FilePaths from = new FilePaths(source.location(), layout);
              FilePaths to = pathsInCopy(layout);
              summary
                  .indexes()
                  .forEach(
                      index -> places.put(from.folderOf(index), to.folderOf(moved(layout, index))));
            });
    return places;
  }

  /** The place of a file that has one of its own, or lies in a folder that has. */
  static Location placeOf(Location file, Map<Location, Location> places) {
    Location place = places.get(file);
    return place != null ? place : placeOf(file.parent(), places).resolve(file.name());
  }

  /** The bytes of a manifest that has base paths, as the copy needs them. */
  byte[] rewrite(ManifestFile file) {
    Manifest stored = file.manifest();
    Manifest.Builder manifest =
        stored.toBuilder().clearFragments().clearBasePaths().addAllBasePaths(movedBases(stored));
    stored.getFragmentsList().forEach(fragment -> manifest.addFragments(moved(stored, fragment)));
    if (mayHaveExternalBlobs(stored)) {
      // Rows may name these by their ids.
      stored.getBasePathsList().stream()
          .filter(base -> !base.getIsDatasetRoot())
          .forEach(manifest::addBasePaths);
    }
    FeatureFlag.BASE_PATHS.set(manifest, manifest.getBasePathsCount() > 0);
    return file.encode(
        manifest, file.indexSegments().stream().map(index -> moved(stored, index)).toList());
  }

  boolean mayHaveExternalBlobs(Manifest manifest) {
    return ManifestSchema.of(source.location(), manifest).getFieldsList().stream()
        .anyMatch(
            field ->
                field.getExtensionName().equals(BLOBS_WITH_URIS)
                    || field
                        .getMetadataMap()
                        .containsValue(ByteString.copyFromUtf8(BLOBS_WITH_URIS)));
  }

  private void addPlaces(Manifest layout, DataFragment fragment, Map<Location, Location> places) {
    FilePaths from = new FilePaths(source.location(), layout);
    FilePaths to = pathsInCopy(layout);
    for (FileEntry file : FilePaths.dataFiles(fragment)) {
      places.put(from.of(file), to.of(moved(layout, file)));
    }
    if (DeletionFiles.hasFile(fragment)) {
      places.put(from.deletionFileOf(fragment), to.deletionFileOf(moved(layout, fragment)));
    }
  }

  private FilePaths pathsInCopy(Manifest layout) {
    return new FilePaths(
        copy.location(), Manifest.newBuilder().addAllBasePaths(movedBases(layout)).build());
  }

  private List<BasePath> movedBases(Manifest layout) {
    return layout.getBasePathsList().stream()
        .flatMap(
            base ->
                moved(base).map(place -> base.toBuilder().setPath(spelled(place)).build()).stream())
        .toList();
  }

  /** Lance reads the percent-escapes of a URI, and takes a local path as it is. */
  private static String spelled(Location place) {
    return place.isLocal()
        ? place.toString()
        : place.toString().replace("%", "%25").replace("#", "%23").replace("?", "%3F");
  }

  private Optional<Location> moved(BasePath base) {
    return movedBases.computeIfAbsent(
        base,
        unused ->
            Optional.of(store.canonical(Location.parseEscaped(base.getPath())))
                .filter(path -> base.getIsDatasetRoot() && path.isWithin(source.root()))
                .map(path -> copy.root().resolve(path.relativeTo(source.root()))));
  }

  private boolean moves(Manifest layout, int baseId) {
    return layout.getBasePathsList().stream()
        .anyMatch(base -> base.getId() == baseId && moved(base).isPresent());
  }

  private DataFragment moved(Manifest layout, DataFragment fragment) {
    DataFragment.Builder moved = fragment.toBuilder().clearFiles();
    fragment.getFilesList().forEach(file -> moved.addFiles(moved(layout, file)));
    moved
        .getOverlaysBuilderList()
        .forEach(overlay -> overlay.setDataFile(moved(layout, overlay.getDataFile())));
    if (fragment.hasDeletionFile() && !moves(layout, fragment.getDeletionFile().getBaseId())) {
      moved.getDeletionFileBuilder().clearBaseId();
    }
    return moved.build();
  }

  private FileEntry moved(Manifest layout, FileEntry file) {
    return moves(layout, file.getBaseId()) ? file : file.toBuilder().clearBaseId().build();
  }

  private IndexSegment moved(Manifest layout, IndexSegment index) {
    return moves(layout, index.getBaseId()) ? index : index.toBuilder().clearBaseId().build();
  }
}
