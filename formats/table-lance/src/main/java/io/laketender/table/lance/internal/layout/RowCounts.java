package io.laketender.table.lance.internal.layout;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.Manifest;
import org.roaringbitmap.RoaringBitmap;

/**
 * Counts the rows of fragments whose manifest is not to be believed. Lance before 0.8 recorded no
 * counts, and the releases that did not yet name themselves in the manifest could record live rows
 * as stored ones.
 */
public final class RowCounts {
  private RowCounts() {}

  /** The same manifest with true counts. The next commit stores them. */
  public static ManifestFile corrected(ObjectStore store, Location folder, ManifestFile file) {
    Manifest stored = file.manifest();
    if (stored.getFragmentsList().stream().allMatch(each -> areReliable(stored, each))) {
      return file;
    }
    Manifest.Builder counted = stored.toBuilder().clearFragments();
    stored
        .getFragmentsList()
        .forEach(each -> counted.addFragments(corrected(store, folder, stored, each)));
    return file.with(counted.build());
  }

  /** A fragment of this manifest with true counts, which are read from its files if need be. */
  public static DataFragment corrected(
      ObjectStore store, Location folder, Manifest manifest, DataFragment fragment) {
    if (areReliable(manifest, fragment)) {
      return fragment;
    }
    DataFile first = new StoredFragments(store, folder, manifest).file(fragment.getFiles(0));
    DataFragment.Builder counted =
        fragment.toBuilder().setPhysicalRows(DataFiles.countRows(store, first));
    if (fragment.hasDeletionFile()) {
      counted.getDeletionFileBuilder().clearDeletedRows();
      RoaringBitmap deleted =
          DeletionFiles.read(store, new FilePaths(folder, manifest), counted.build());
      counted.getDeletionFileBuilder().setDeletedRows(deleted.getLongCardinality());
    }
    return counted.build();
  }

  private static boolean areReliable(Manifest manifest, DataFragment fragment) {
    return fragment.getFilesCount() == 0
        || (manifest.hasWriter() && fragment.getPhysicalRows() != 0);
  }
}
