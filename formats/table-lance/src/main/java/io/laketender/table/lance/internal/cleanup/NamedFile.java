package io.laketender.table.lance.internal.cleanup;

import io.laketender.core.storage.Location;
import io.laketender.table.lance.internal.layout.DeletionFiles;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.ManifestCache;
import io.laketender.table.lance.internal.layout.ManifestSummary;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * A file, or an index's folder, as a manifest names it.
 *
 * @param folder the subfolder of the table that it belongs in
 * @param own whether it lies in the table's own folder rather than under a base path
 * @param essential whether the version is unreadable without it
 */
record NamedFile(String folder, String path, boolean own, boolean essential) {
  /** Visits all that the chosen manifests name, each with a manifest that names it. */
  static void forEach(
      ManifestCache ledger,
      Predicate<ManifestSummary> chosen,
      BiConsumer<ManifestSummary, NamedFile> visitor) {
    ledger.forEachFragment(
        chosen,
        (manifest, fragment) -> of(fragment).forEach(file -> visitor.accept(manifest, file)));
    ledger
        .manifests()
        .filter(chosen)
        .forEach(manifest -> of(manifest).forEach(file -> visitor.accept(manifest, file)));
  }

  static List<NamedFile> of(DataFragment fragment) {
    List<NamedFile> files = new ArrayList<>();
    for (FileEntry file : FilePaths.dataFiles(fragment)) {
      files.add(new NamedFile(TableFolder.DATA, file.getPath(), !file.hasBaseId(), true));
    }
    if (DeletionFiles.hasFile(fragment)) {
      boolean own = !fragment.getDeletionFile().hasBaseId();
      files.add(
          new NamedFile(TableFolder.DELETIONS, FilePaths.deletionFileName(fragment), own, true));
    }
    return files;
  }

  private static List<NamedFile> of(ManifestSummary manifest) {
    List<NamedFile> files = new ArrayList<>();
    if (!manifest.transactionFile().isEmpty()) {
      files.add(new NamedFile(TableFolder.TRANSACTIONS, manifest.transactionFile(), true, false));
    }
    for (IndexSegment index : manifest.indexes()) {
      files.add(
          new NamedFile(
              TableFolder.INDICES,
              FilePaths.folderName(index),
              !index.hasBaseId(),
              index.getFilesCount() > 0));
    }
    return files;
  }

  /**
   * The last segment of its path. Files are protected by this alone, because a base path can spell
   * the table's own folder in ways that no comparison would see through, and names are random.
   */
  String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  Location in(Location tableFolder) {
    return tableFolder.resolve(folder).resolve(path);
  }
}
