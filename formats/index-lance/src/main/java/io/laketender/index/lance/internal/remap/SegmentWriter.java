package io.laketender.index.lance.internal.remap;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.page.EncoderResources;
import io.laketender.format.lance.internal.write.NewFile;
import io.laketender.table.lance.proto.IndexFile;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Writes the files of a remapped segment. */
final class SegmentWriter {
  private static final long COPIED_BYTES = 16 << 20;

  private final ObjectStore store;
  private final Location folder;
  private final long memory;
  private final Runnable checkpoint;
  private final SortedMap<String, Long> sizes = new TreeMap<>();

  /** What a file is to hold besides its columns. */
  record Ending(long rows, List<Slice> extraBuffers) {}

  SegmentWriter(ObjectStore store, Location folder, long memory, Runnable checkpoint) {
    this.store = store;
    this.folder = folder;
    this.memory = memory;
    this.checkpoint = checkpoint;
  }

  /** Writes the successor of a file, and reads its footer back. */
  void rewrite(IndexFileReader source, Function<IndexFileWriter, Ending> columns) {
    Location location = folder.resolve(source.name());
    FileVersion version = source.file().version();
    try (NewFile file =
        new NewFile(
            store,
            location,
            source.schema(),
            version,
            leaf -> new BitSet(),
            memory / 3,
            COPIED_BYTES,
            EncoderResources.onOneThread())) {
      IndexFileWriter writer = new IndexFileWriter(source, file, checkpoint);
      Ending ending = source.file().reading(() -> columns.apply(writer));
      long size = writer.finish(ending.rows(), ending.extraBuffers());
      new IndexFileReader(OpenFile.open(store, location, size)).requireFlat();
      sizes.put(source.name(), size);
    }
  }

  /** Copies the files that were not rewritten, and lists them all. */
  List<IndexFile> finish(SegmentFolder source) {
    for (String name : source.names()) {
      sizes.computeIfAbsent(name, unused -> copy(source, name));
    }
    return sizes.entrySet().stream()
        .map(
            file ->
                IndexFile.newBuilder().setPath(file.getKey()).setSizeBytes(file.getValue()).build())
        .toList();
  }

  private long copy(SegmentFolder source, String name) {
    Location location = source.locationOf(name);
    long size = store.stat(location).orElseThrow(() -> StorageException.notFound(location)).size();
    try (ObjectWriter out = store.create(folder.resolve(name), memory)) {
      for (long done = 0; done < size; done += COPIED_BYTES) {
        checkpoint.run();
        out.append(store, location, done, Math.min(COPIED_BYTES, size - done));
      }
      out.finish();
    }
    return size;
  }
}
