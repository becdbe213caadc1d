package io.laketender.index.lance.internal.script;

import com.google.protobuf.ByteString;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.page.EncoderResources;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.schema.TableSchema;
import io.laketender.format.lance.internal.write.NewFile;
import io.laketender.index.lance.internal.build.LocalTable;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.index.lance.internal.segment.TextOptions;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;

/** Writes the files of a scalar or full-text segment with their parameters, but with no rows. */
final class EmptiedFiles {
  private static final long BUFFER_BYTES = 1 << 20;
  private static final String PART_PREFIX = "part_\\d+_";

  private EmptiedFiles() {}

  static void write(StoredSegment model, Path folder) {
    Map<String, ObjectInfo> files = new TreeMap<>();
    // A text index needs no part. Of a btree that was built in parts, one stands for all.
    model.files().stream()
        .filter(file -> !model.has(TextOptions.FILE) || nameOf(file).equals(TextOptions.FILE))
        .forEach(file -> files.putIfAbsent(nameOf(file).replaceFirst(PART_PREFIX, ""), file));
    files.forEach((name, file) -> write(model.open(file).opened(), folder.resolve(name)));
  }

  private static void write(OpenFile source, Path target) {
    SchemaRecord.Builder record = source.summary().getSchema().toBuilder();
    if (record.containsMetadata("partitions")) {
      record.putMetadata("partitions", ByteString.copyFromUtf8("[]"));
    }
    record.removeMetadata("range_partitioned");
    TableSchema schema = source.reading(() -> TableSchema.of(record.build()));
    try (NewFile file =
        new NewFile(
            LocalTable.DISK,
            Location.of(target),
            schema,
            source.version(),
            leaf -> new BitSet(),
            BUFFER_BYTES,
            BUFFER_BYTES,
            EncoderResources.onOneThread())) {
      schema.leaves().forEach(leaf -> file.writer(leaf).finish());
      file.finish(0, source.extraBuffers());
    }
  }

  private static String nameOf(ObjectInfo file) {
    return file.location().name();
  }
}
