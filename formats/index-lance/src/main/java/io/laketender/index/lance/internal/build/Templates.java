package io.laketender.index.lance.internal.build;

import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.proto.IndexSegment;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.roaringbitmap.RoaringBitmap;

/**
 * Copies of a segment without its rows. Asked to bring such an index up to date, Lance builds a
 * segment with the same parameters and training, whatever they are.
 */
public final class Templates {
  private static final int COPY_BYTES = 1 << 20;

  private Templates() {}

  /** The entry of a new template, which covers nothing. */
  public static IndexSegment entryFor(StoredSegment model) {
    return SegmentEntries.covering(model.entry(), new RoaringBitmap()).toBuilder()
        .setUuid(SegmentEntries.freshUuid())
        .setName(BuildOrder.INDEX_NAME)
        .setDatasetVersion(1)
        .clearBaseId()
        .build();
  }

  /**
   * Copies the centroids, the quantizer and the footers, and leaves a hole where the rows were. So
   * the size of the index does not matter.
   */
  public static void copyTraining(ObjectStore store, StoredSegment model, Path folder)
      throws IOException {
    for (ObjectInfo file : model.files()) {
      if (file.location().name().endsWith(".idx")) {
        copyFrom(store, file, model.open(file).outlineStart(), folder);
      }
    }
  }

  private static void copyFrom(ObjectStore store, ObjectInfo file, long start, Path folder)
      throws IOException {
    try (FileChannel copy =
        FileChannel.open(
            folder.resolve(file.location().name()),
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.WRITE,
            StandardOpenOption.SPARSE)) {
      ByteBuffer buffer = ByteBuffer.allocate(COPY_BYTES);
      copy.position(start);
      while (copy.position() < file.size()) {
        buffer.clear().limit((int) Math.min(COPY_BYTES, file.size() - copy.position()));
        store.read(file.location(), copy.position(), buffer);
        for (buffer.flip(); buffer.hasRemaining(); ) {
          copy.write(buffer);
        }
      }
    }
  }
}
