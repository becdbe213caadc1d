package io.laketender.index.lance.internal.fold;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.index.lance.internal.fold.builder.BuildOrder;
import io.laketender.table.lance.internal.layout.Bitmaps;
import io.laketender.table.lance.proto.IndexSegment;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/** A segment of a vector index, as the source of the parameters and the training of a new one. */
record VectorModel(IndexSegment segment, SegmentContents contents) {
  private static final int LAYOUT = 1;
  private static final int MOST_PARTITIONS = 4096;
  private static final int COPY_BYTES = 1 << 20;
  // Fields of the details, and of an entry of their map of hints.
  private static final int TARGET_PARTITION_SIZE = 2;
  private static final int GRAPH = 3;
  private static final int HINTS = 9;
  private static final int KEY = 1;
  private static final int VALUE = 2;

  VectorModel {
    if (contents.files().stream()
        .noneMatch(file -> file.location().name().equals("auxiliary.idx"))) {
      throw new Declined("it is untrained, or in an early format; create it anew with Lance");
    }
    if (segment.getIndexVersion() > LAYOUT
        || contents.file("index.idx").metadata("lance:index").orElse("").contains("_RQ")) {
      throw new Declined(
          "lance-core cannot write IVF_RQ or a later kind as Lance does; update it with Lance");
    }
  }

  BuildOrder order(BuildOrder.Method method, IndexedColumn column, long rows) {
    return new BuildOrder(method, column.names(), training(rows));
  }

  /**
   * Copies the centroids, the quantizer and the footers, and leaves a hole where the rows were. So
   * the size of the index does not matter.
   *
   * @return the entry of the copy, which covers nothing
   */
  IndexSegment copyOutline(ObjectStore store, Location folder) throws IOException {
    Path target = Files.createDirectories(Path.of(folder.toString()));
    for (ObjectInfo file : contents.files()) {
      if (file.location().name().endsWith(".idx")) {
        copyFrom(store, file, new SegmentFile(store, file).outlineStart(), target);
      }
    }
    return segment.toBuilder()
        .setName(BuildOrder.INDEX_NAME)
        .setDatasetVersion(1)
        .setFragmentBitmap(Bitmaps.encode(new RoaringBitmap()))
        .clearBaseId()
        .build();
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

  private Map<String, Object> training(long rows) {
    Map<String, Object> parameters = new TreeMap<>();
    UnknownFieldSet details = parse(segment.getDetails().getValue());
    for (ByteString entry : details.getField(HINTS).getLengthDelimitedList()) {
      UnknownFieldSet hint = parse(entry);
      parameters.put(text(hint, KEY), text(hint, VALUE));
    }
    for (long size : details.getField(TARGET_PARTITION_SIZE).getVarintList()) {
      if (size > 0) {
        parameters.put(BuildOrder.PARTITIONS, Math.max(1, Math.min(rows / size, MOST_PARTITIONS)));
      }
    }
    for (ByteString graph : details.getField(GRAPH).getLengthDelimitedList()) {
      for (int field = 1; field <= BuildOrder.GRAPH.size(); field++) {
        for (long value : parse(graph).getField(field).getVarintList()) {
          parameters.put(BuildOrder.GRAPH.get(field - 1), value);
        }
      }
    }
    return parameters;
  }

  private static String text(UnknownFieldSet message, int field) {
    List<ByteString> values = message.getField(field).getLengthDelimitedList();
    return values.isEmpty() ? "" : values.get(0).toStringUtf8();
  }

  private static UnknownFieldSet parse(ByteString message) {
    try {
      return UnknownFieldSet.parseFrom(message);
    } catch (InvalidProtocolBufferException e) {
      throw new Declined("its parameters cannot be read; create it anew with Lance", e);
    }
  }
}
