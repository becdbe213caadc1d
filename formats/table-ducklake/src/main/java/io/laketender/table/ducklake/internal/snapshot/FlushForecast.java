package io.laketender.table.ducklake.internal.snapshot;

import static java.util.Comparator.comparingLong;

import io.laketender.format.parquet.internal.model.FlushPreview;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.DeleteFileRow;
import io.laketender.table.ducklake.internal.catalog.Lifetime;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.StoredPath;
import io.laketender.table.ducklake.internal.job.DeleteFlushJob;
import io.laketender.table.ducklake.internal.job.Job;
import io.laketender.table.ducklake.internal.job.RowFlushJob;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's files as planned flushes would leave them. Those yet unwritten have the next ids. */
final class FlushForecast {
  private static final StoredPath UNWRITTEN = new StoredPath("unwritten", true);
  private static final String FORMAT = "parquet";

  private final TableState state;
  private final Map<Long, LiveFile> files;
  private final Map<Long, List<@Nullable String>> partitionValues;
  private long nextId;

  FlushForecast(TableState state, Map<Long, List<@Nullable String>> partitionValues) {
    this.state = state;
    nextId = state.latest().nextFileId();
    this.files = new LinkedHashMap<>(state.files());
    this.partitionValues = new HashMap<>(partitionValues);
  }

  void apply(Job job) {
    if (job instanceof RowFlushJob flush) {
      flush.forecast().forEach(file -> add(file, flush.partitionId()));
    } else if (job instanceof DeleteFlushJob flush) {
      // Another client may have replaced the file since the flush was planned.
      files.computeIfPresent(
          flush.source().dataFileId(), (id, file) -> withDeletes(file.row(), file.deletedRows()));
    }
  }

  TableState state() {
    Map<Long, LiveFile> inOrder = new LinkedHashMap<>();
    files.values().stream()
        .sorted(comparingLong(file -> file.row().lifetime().begin()))
        .forEach(file -> inOrder.put(file.id(), file));
    return state.withFiles(inOrder);
  }

  Map<Long, List<@Nullable String>> partitionValues() {
    return partitionValues;
  }

  private void add(FlushPreview file, @Nullable Long partitionId) {
    DataFileRow row =
        new DataFileRow(
            nextId++,
            state.table().id(),
            new Lifetime(file.firstSnapshot(), null),
            UNWRITTEN,
            FORMAT,
            file.rows(),
            file.sizeBytes(),
            /* footerSize= */ null,
            /* rowIdStart= */ null,
            partitionId,
            /* mappingId= */ null,
            file.firstSnapshot());
    files.put(row.id(), withDeletes(row, file.endedRows()));
    partitionValues.put(row.id(), file.partitionValues());
  }

  private LiveFile withDeletes(DataFileRow row, long deleted) {
    DeleteFileRow deletes =
        new DeleteFileRow(
            nextId++, row.tableId(), row.id(), row.lifetime(), UNWRITTEN, FORMAT, deleted, 0, null);
    return new LiveFile(row, deleted == 0 ? List.of() : List.of(deletes), List.of());
  }
}
