package io.laketender.table.lance.internal.layout;

import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.table.lance.proto.BasePath;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.DeletionFile;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Manifest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Finds the files that one version names, in the table's own folder or under a base path.
 *
 * @see <a href="https://lance.org/format/table/layout/#base-path-system">Base paths</a>
 */
public final class FilePaths {
  private final Location folder;
  private final List<BasePath> bases;

  public FilePaths(Location folder, Manifest manifest) {
    this.folder = folder;
    this.bases = manifest.getBasePathsList();
  }

  Location folder() {
    return folder;
  }

  public Location of(FileEntry file) {
    return subfolder(file.hasBaseId(), file.getBaseId(), TableFolder.DATA).resolve(file.getPath());
  }

  public Location deletionFileOf(DataFragment fragment) {
    DeletionFile file = fragment.getDeletionFile();
    return subfolder(file.hasBaseId(), file.getBaseId(), TableFolder.DELETIONS)
        .resolve(deletionFileName(fragment));
  }

  public Location folderOf(IndexSegment segment) {
    return subfolder(segment.hasBaseId(), segment.getBaseId(), TableFolder.INDICES)
        .resolve(folderName(segment));
  }

  /** A fragment's data files and overlay files. */
  public static List<FileEntry> dataFiles(DataFragment fragment) {
    if (fragment.getOverlaysCount() == 0) {
      return fragment.getFilesList();
    }
    List<FileEntry> files = new ArrayList<>(fragment.getFilesList());
    fragment.getOverlaysList().forEach(overlay -> files.add(overlay.getDataFile()));
    return files;
  }

  public static String deletionFileName(DataFragment fragment) {
    DeletionFile file = fragment.getDeletionFile();
    String suffix =
        switch (file.getKind()) {
          case ARROW -> ".arrow";
          case ROARING -> ".bin";
          case UNRECOGNIZED ->
              throw new UnsupportedTableException(
                  "fragment %d has a deletion file of the unknown kind %d; maintain the table with Lance"
                      .formatted(fragment.getId(), file.getKindValue()));
        };
    return fragment.getId()
        + "-"
        + Long.toUnsignedString(file.getReadVersion())
        + "-"
        + Long.toUnsignedString(file.getId())
        + suffix;
  }

  public static String folderName(IndexSegment segment) {
    ByteBuffer uuid = segment.getUuid().getValue().asReadOnlyByteBuffer();
    if (uuid.remaining() != 2 * Long.BYTES) {
      throw new UnsupportedTableException(
          "the index " + segment.getName() + " has no valid UUID; drop it with Lance");
    }
    return new UUID(uuid.getLong(), uuid.getLong()).toString();
  }

  private Location subfolder(boolean hasBase, int baseId, String name) {
    if (!hasBase) {
      return folder.resolve(name);
    }
    for (BasePath base : bases) {
      if (base.getId() == baseId) {
        Location path = Location.parseEscaped(base.getPath());
        return base.getIsDatasetRoot() ? path.resolve(name) : path;
      }
    }
    throw new DamagedFileException(folder, "its manifest lacks the base path " + baseId);
  }
}
