package io.laketender.format.lance.internal.rewrite;

import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.blob.BlobRef;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.Map;
import java.util.TreeMap;

/** No manifest names the sidecars of blobs, so only their references tell which have to exist. */
public final class SidecarCheck {
  private final OpenFile file;
  private final Map<Location, Long> neededBytes = new TreeMap<>();

  private SidecarCheck(OpenFile file) {
    this.file = file;
  }

  /** Throws unless each sidecar that a leaf refers to is there, and long enough. */
  public static void require(OpenFragment source, Leaf leaf, ObjectStore store) {
    if (leaf.field().isBlob() && !leaf.field().isFirstBlobFormat()) {
      source
          .stored(leaf)
          .ifPresent(stored -> new SidecarCheck(stored.file()).run(source.read(leaf), leaf, store));
    }
  }

  private void run(RowSource references, Leaf leaf, ObjectStore store) {
    for (Rows batch = new Rows(leaf); references.next(batch); batch.clear()) {
      noteAll(batch);
    }
    neededBytes.forEach(
        (sidecar, needed) -> {
          if (store.stat(sidecar).filter(found -> found.size() >= needed).isEmpty()) {
            throw new DamagedFileException(sidecar, "it is missing or cut short");
          }
        });
  }

  private void noteAll(Rows batch) {
    Rows unused = file.reading(() -> BlobRef.map(batch, 0, batch.count(), this::note));
  }

  private BlobRef note(BlobRef blob) {
    if (blob.place() != BlobRef.Place.DATA_FILE) {
      long start = blob.place() == BlobRef.Place.OWN_SIDECAR ? 0 : blob.position();
      Location sidecar = BlobRef.sidecar(file.location(), blob.id());
      neededBytes.merge(sidecar, start + blob.size(), Math::max);
    }
    return blob;
  }
}
