package io.laketender.table.lance.internal.layout;

import com.google.protobuf.ByteString;
import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.OverlayFile;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;

/** Turns fragments as a manifest describes them into what the file format reads, and back. */
public final class StoredFragments {
  private final ObjectStore store;
  private final Location folder;
  private final FilePaths paths;

  public StoredFragments(ObjectStore store, Location folder, Manifest manifest) {
    this.store = store;
    this.folder = folder;
    this.paths = new FilePaths(folder, manifest);
  }

  /** The manifest's entry for a new file, as a fragment that has no id yet. */
  public static DataFragment.Builder entryOf(WrittenFile written) {
    DataFile file = written.file();
    return DataFragment.newBuilder()
        .setPhysicalRows(written.rows())
        .addFiles(
            FileEntry.newBuilder()
                .setPath(file.location().name())
                .addAllFields(file.fieldIds())
                .addAllColumnIndices(file.columnIndices())
                .setMajorVersion(file.version().major())
                .setMinorVersion(file.version().minor())
                .setSizeBytes(file.size()));
  }

  /** The version of a data file. Throws if the file format cannot read it. */
  public static FileVersion versionOf(FileEntry file, FilePaths paths) {
    int major = file.getMajorVersion();
    int minor = file.getMinorVersion();
    return FileVersion.of(major, minor)
        .orElseThrow(
            () ->
                new UnsupportedTableException(
                    "%s has file version %d.%d, which this release cannot read; use Lance for this"
                        .formatted(paths.of(file), major, minor)));
  }

  /** A file's size, or 0 if unknown. What Lance records for a file of version 0.1 is wrong. */
  public static long recordedSize(FileEntry file) {
    Optional<FileVersion> version = FileVersion.of(file.getMajorVersion(), file.getMinorVersion());
    return version.equals(Optional.of(FileVersion.V0_1)) ? 0 : file.getSizeBytes();
  }

  /** A fragment with its deleted rows, which are read from storage. */
  public StoredFragment load(DataFragment fragment) {
    return describe(fragment, DeletionFiles.read(store, paths, fragment));
  }

  public StoredFragment describe(DataFragment fragment, RoaringBitmap deleted) {
    List<StoredFragment.Overlay> overlays =
        fragment.getOverlaysList().stream()
            // The sort is stable, so of two from one version the later still wins.
            .sorted(Comparator.comparingLong(OverlayFile::getCommittedVersion))
            .map(this::overlay)
            .toList();
    return new StoredFragment(
        fragment.getId(),
        fragment.getPhysicalRows(),
        fragment.getFilesList().stream().map(this::file).toList(),
        deleted,
        overlays);
  }

  public DataFile file(FileEntry file) {
    return new DataFile(
        paths.of(file),
        recordedSize(file),
        versionOf(file, paths),
        file.getFieldsList(),
        file.getColumnIndicesList());
  }

  private StoredFragment.Overlay overlay(OverlayFile overlay) {
    List<Integer> fields = overlay.getDataFile().getFieldsList();
    List<ByteString> bitmaps =
        overlay.hasSharedOffsets()
            ? Collections.nCopies(fields.size(), overlay.getSharedOffsets())
            : overlay.getFieldOffsets().getBitmapsList();
    if (bitmaps.size() != fields.size()) {
      throw new DamagedFileException(
          folder, "the overlay " + overlay.getDataFile().getPath() + " lacks its row offsets");
    }
    Map<Integer, RoaringBitmap> offsets = new HashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      offsets.put(fields.get(i), Bitmaps.decode(folder, bitmaps.get(i).asReadOnlyByteBuffer()));
    }
    return new StoredFragment.Overlay(file(overlay.getDataFile()), offsets);
  }
}
