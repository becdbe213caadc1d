package io.laketender.format.lance.internal.read;

import static java.util.stream.Collectors.toSet;

import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.file.StoredPage;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.schema.FieldNode;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds what a data file still holds of fields that were dropped, or replaced by another file. */
public final class DroppedColumns {
  private final Set<Integer> liveIds;
  private final long liveBlobs;

  public DroppedColumns(SchemaRecord table) {
    this.liveIds = table.getFieldsList().stream().map(FieldRecord::getId).collect(toSet());
    this.liveBlobs = blobFields(table.getFieldsList().stream());
  }

  /** Whether a file of these fields has any such column. This needs no read. */
  public boolean areAmong(List<Integer> fieldIds) {
    return !liveIds.containsAll(fieldIds);
  }

  /** Their size, as the file's footer tells it. The entry's size must be known. */
  public long bytesIn(ObjectStore store, DataFile entry) {
    List<Integer> fields = entry.fieldIds();
    List<Integer> live =
        IntStream.range(0, fields.size())
            .filter(at -> liveIds.contains(fields.get(at)))
            .boxed()
            .toList();
    if (live.isEmpty()) {
      return entry.size();
    }
    if (entry.version() == FileVersion.V0_1) {
      // Its footer has no sizes, so all columns are taken to be alike.
      return entry.size() / fields.size() * (fields.size() - live.size());
    }
    OpenFile file = OpenFile.open(store, entry.location(), entry.size());
    Set<Integer> liveColumns = live.stream().map(entry.columnIndices()::get).collect(toSet());
    long all = 0;
    long dropped = 0;
    for (int column = 0; column < file.columns().size(); column++) {
      long bytes =
          file.columns().get(column).getPagesList().stream()
              .mapToLong(page -> new StoredPage(file, page).bytes())
              .sum();
      all += bytes;
      dropped += liveColumns.contains(column) ? 0 : bytes;
    }
    // Blobs lie between the pages, and only reading all their positions would say whose they are.
    long storedBlobs = blobFields(file.summary().getSchema().getFieldsList().stream());
    return storedBlobs > liveBlobs
        ? dropped + (entry.size() - all) / storedBlobs * (storedBlobs - liveBlobs)
        : dropped;
  }

  private static long blobFields(Stream<FieldRecord> fields) {
    return fields.filter(field -> new FieldNode(field, List.of()).isBlob()).count();
  }
}
