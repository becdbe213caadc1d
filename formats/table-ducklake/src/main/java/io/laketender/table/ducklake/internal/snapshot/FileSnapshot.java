package io.laketender.table.ducklake.internal.snapshot;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Payload;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.Snapshot;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.DuckLakeOptions.Compaction;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.Partition;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.StoredOptions;
import io.laketender.table.ducklake.internal.catalog.TableFolders;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import io.laketender.table.ducklake.internal.job.FileJob;
import io.laketender.table.ducklake.internal.job.Payloads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A table's data files as fragments. Files without deletes may be merged, and files with enough of
 * them rewritten; their group keys keep the two kinds apart.
 */
public final class FileSnapshot implements Snapshot {
  private static final double DEFAULT_DELETE_THRESHOLD = 0.95;

  private final TableState state;
  private final Map<Long, List<@Nullable String>> partitionValues;
  private final PartitionFilter filter;
  private final boolean merges;
  private final boolean rewrites;
  private final double deleteThreshold;
  private final Optional<String> tableHold;
  private final long inlinedRows;

  public FileSnapshot(Session session, String table, Options options) {
    this(session.sql(), TableState.read(session, table, options));
  }

  private FileSnapshot(Sql sql, TableState state) {
    this(
        state,
        partitionValues(sql, state.table().id()),
        InlinedTable.liveRows(sql, state.table().id()));
  }

  private FileSnapshot(
      TableState state, Map<Long, List<@Nullable String>> partitionValues, long inlinedRows) {
    this.state = state;
    this.partitionValues = partitionValues;
    this.inlinedRows = inlinedRows;
    Options options = state.options();
    filter =
        new PartitionFilter(
            options.get(DuckLakeOptions.PARTITION).orElse(Map.of()), state.definition());
    merges = options.get(DuckLakeOptions.COMPACT_ONLY).map(Compaction.MERGE::equals).orElse(true);
    rewrites =
        options.get(DuckLakeOptions.COMPACT_ONLY).map(Compaction.REWRITE::equals).orElse(true);
    deleteThreshold =
        options
            .get(DuckLakeOptions.DELETE_THRESHOLD)
            .or(() -> state.settings().get(StoredOptions.REWRITE_DELETE_THRESHOLD, state.table()))
            .orElse(DEFAULT_DELETE_THRESHOLD);
    tableHold = state.hold();
  }

  /** Refuses a partition key that none of these tables has, which can only be a mistake. */
  public static void requirePartitionKeys(
      Sql sql, List<LakeTable> tables, Map<String, String> partition) {
    if (tables.stream()
        .noneMatch(
            table ->
                new PartitionFilter(partition, new TableDefinition(sql, table.id()))
                    .unknownKeys()
                    .isEmpty())) {
      throw new InvalidOptionException(
          "no chosen table is partitioned by "
              + String.join(" and ", new TreeSet<>(partition.keySet()))
              + "; name a partition column, or a transform such as year or year(column)");
    }
  }

  @Override
  public long version() {
    return state.snapshot();
  }

  @Override
  public List<Fragment> fragments() {
    return state.files().values().stream()
        .filter(file -> filter.includes(partitionOf(file)))
        .map(this::fragment)
        .toList();
  }

  @Override
  public CompactionPolicy policy() {
    Options options = state.options();
    long target = state.targetFileSize();
    return new CompactionPolicy(
        new CompactionPolicy.AnyFiles(
            target,
            options.get(DuckLakeOptions.MIN_FILE_SIZE).orElse(0L),
            Math.min(target, options.get(DuckLakeOptions.MAX_FILE_SIZE).orElse(target))),
        1,
        new CompactionPolicy.Budget(
            Long.MAX_VALUE,
            Long.MAX_VALUE,
            Long.MAX_VALUE,
            options.get(DuckLakeOptions.MAX_COMPACTED_FILES).orElse(Long.MAX_VALUE)));
  }

  @Override
  public boolean isPaused() {
    return state.isOptedOut();
  }

  @Override
  public List<String> warnings() {
    return filter.unknownKeys().stream()
        .map(key -> "left out, since it is not partitioned by " + key)
        .toList();
  }

  @Override
  public Map<String, String> details() {
    long inlinedDeletes =
        state.files().values().stream().mapToLong(file -> file.inlinedDeletes().size()).sum();
    return Map.of(
        "folder", state.folder().toString(),
        "inlined_rows", String.valueOf(inlinedRows),
        "inlined_deletes", String.valueOf(inlinedDeletes));
  }

  @Override
  public Payload describeRewrite(List<Fragment> sources) {
    List<LiveFile> files = sources.stream().map(state::file).toList();
    LiveFile first = files.get(0);
    Rewrite rewrite =
        new Rewrite(
            first.hasDeletes() ? Rewrite.Kind.DROP_DELETED : Rewrite.Kind.MERGE,
            state.layout(first.row().lifetime().begin(), directoryOf(first)),
            files.stream().map(this::input).toList());
    return Payloads.write(
        new FileJob(
            state.identity(),
            rewrite,
            partitionOf(first),
            files.stream().map(LiveFile::witness).toList()));
  }

  @Override
  public Snapshot after(List<RewriteTask> planned) {
    FlushForecast flushed = new FlushForecast(state, partitionValues);
    planned.stream()
        .filter(task -> task.table().equals(state.table().name().toString()))
        .map(Payloads::job)
        .forEach(flushed::apply);
    return new FileSnapshot(flushed.state(), flushed.partitionValues(), inlinedRows);
  }

  private static Map<Long, List<@Nullable String>> partitionValues(Sql sql, long tableId) {
    Map<Long, List<@Nullable String>> partitionValues = new HashMap<>();
    sql.query(
            "SELECT data_file_id, partition_value FROM {file_partition_value} WHERE table_id = ?"
                + " ORDER BY partition_key_index",
            row ->
                Map.entry(
                    row.number("data_file_id"),
                    Optional.ofNullable(row.optionalText("partition_value"))),
            tableId)
        .forEach(
            value ->
                partitionValues
                    .computeIfAbsent(value.getKey(), id -> new ArrayList<>())
                    .add(value.getValue().orElse(null)));
    return partitionValues;
  }

  private Fragment fragment(LiveFile file) {
    DataFileRow row = file.row();
    Optional<String> hold = tableHold.or(file::defect).or(() -> unknownMapping(row));
    String groupKey =
        (file.hasDeletes() ? "rewrite/" : "merge/")
            + state.definition().schemaStart(row.lifetime().begin())
            + "/"
            + partitionOf(file).key();
    Fragment fragment =
        new Fragment(
            row.id(),
            row.rowCount(),
            file.deletedRows(),
            row.sizeBytes(),
            1 + file.openDeleteFiles().size(),
            groupKey,
            file.hasDeletes(),
            hold);
    return state.exclusion().or(() -> unwanted(file)).map(fragment::excluded).orElse(fragment);
  }

  private Optional<String> unknownMapping(DataFileRow row) {
    return row.mappingId() == null || state.definition().knowsMapping(row.mappingId())
        ? Optional.empty()
        : Optional.of("its column mapping is missing or of an unknown type");
  }

  private Optional<String> unwanted(LiveFile file) {
    if (!file.hasDeletes()) {
      return merges ? Optional.empty() : Optional.of("no row is deleted");
    }
    if (!rewrites) {
      return Optional.of("it has deleted rows, which only a rewrite drops");
    }
    return file.deletedRows() > 0
            && (double) file.deletedRows() / file.row().rowCount() >= deleteThreshold
        ? Optional.empty()
        : Optional.of("its deleted share is below the delete threshold of " + deleteThreshold);
  }

  private Partition partitionOf(LiveFile file) {
    return new Partition(
        file.row().partitionId(), partitionValues.getOrDefault(file.id(), List.of()));
  }

  /** The partition's folder, unless the file was registered from somewhere else. */
  private Location directoryOf(LiveFile file) {
    Location folder = state.locate(file.row().path()).parent();
    return file.row().partitionId() != null
            && TableFolders.isPartitionFolder(folder, state.folder())
        ? folder
        : state.folder();
  }

  private DataFile input(LiveFile file) {
    DataFileRow row = file.row();
    return new DataFile(
        state.locate(row.path()),
        row.sizeBytes(),
        row.rowCount(),
        row.rowIdStart(),
        row.lifetime().begin(),
        row.mappingId() == null ? null : state.definition().mapping(row.mappingId()),
        state.deleteFileOf(file),
        file.inlinedDeletes().stream().map(Deletion::position).toList());
  }
}
