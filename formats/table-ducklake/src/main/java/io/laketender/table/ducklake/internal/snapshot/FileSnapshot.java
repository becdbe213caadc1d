package io.laketender.table.ducklake.internal.snapshot;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.KeyRange;
import io.laketender.core.plan.Ordering;
import io.laketender.core.plan.Payload;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.storage.Location;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.OrderedSnapshot;
import io.laketender.core.table.Rehearsing;
import io.laketender.core.table.Snapshot;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.DatedDeletes;
import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.format.parquet.internal.model.MergeHistory;
import io.laketender.format.parquet.internal.model.PastFile;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.Partition;
import io.laketender.table.ducklake.internal.catalog.Session;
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

/** A table's data files as fragments. */
public final class FileSnapshot implements Rehearsing, OrderedSnapshot {
  private final TableState state;
  private final Map<Long, List<@Nullable String>> partitionValues;
  private final PartitionFilter filter;
  private final FileRules rules;
  private final long inlinedRows;
  private final Optional<FileOrder> order;

  public FileSnapshot(Session session, String table, Options options) {
    this(session.sql(), TableState.read(session, table, options));
  }

  FileSnapshot(Sql sql, TableState state) {
    this(
        state,
        PartitionLabels.read(sql, state),
        InlinedTable.liveRows(sql, state.table().id()),
        state.order().map(wanted -> FileOrder.read(sql, state.table().id(), wanted)));
  }

  private FileSnapshot(
      TableState state,
      Map<Long, List<@Nullable String>> partitionValues,
      long inlinedRows,
      Optional<FileOrder> order) {
    this.state = state;
    this.order = order;
    this.partitionValues = partitionValues;
    this.inlinedRows = inlinedRows;
    filter =
        new PartitionFilter(
            state.options().get(DuckLakeOptions.PARTITION).orElse(Map.of()), state.definition());
    rules = new FileRules(state, order.isPresent());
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
    Optional<String> exclusion = state.exclusion();
    return state.files().values().stream()
        .filter(file -> filter.includes(partitionOf(file)))
        .map(file -> fragment(file, exclusion))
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
  public Optional<Ordering> ordering() {
    long maxBytes =
        state.options().get(CommonOptions.MAX_SORT_BYTES).orElse(Ordering.DEFAULT_MAX_BYTES);
    return order.map(files -> files.ordering(state.files(), maxBytes));
  }

  @Override
  public Map<String, Map<Long, KeyRange>> keyRanges() {
    return order.map(files -> files.keyRanges(state.files().keySet())).orElse(Map.of());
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
    boolean merges = isMerge(files);
    Rewrite rewrite =
        new Rewrite(
            merges ? Rewrite.Kind.MERGE : Rewrite.Kind.DROP_DELETED,
            state.layout(
                rules.schemaToWrite(first, merges),
                order.map(wanted -> wanted.order().keys()).orElse(state.sortOrder()),
                directoryOf(first)),
            files.stream().map(this::input).toList());
    return Payloads.write(
        new FileJob(
            state.identity(),
            rewrite,
            partitionOf(first),
            files.stream().map(LiveFile::witness).toList(),
            merges && files.stream().anyMatch(LiveFile::hasDeletes)
                ? new MergeHistory(
                    files.stream().map(state::deletesOf).toList(), state.oldestSnapshot())
                : null,
            merges ? Long.valueOf(rules.earliestBegin(first)) : null,
            order.map(wanted -> wanted.runOf(files)).orElse(null)));
  }

  /** A merge of files with deletes also writes the deleted rows, and their delete file. */
  @Override
  public Optional<CompactionReport.Rewrite> forecast(List<Fragment> sources) {
    List<LiveFile> files = sources.stream().map(state::file).toList();
    if (!isMerge(files) || files.stream().noneMatch(LiveFile::hasDeletes)) {
      return Optional.empty();
    }
    long bytes = sources.stream().mapToLong(Fragment::bytes).sum();
    int outputs = order.isPresent() ? (int) Math.max(1, bytes / state.targetFileSize()) : 1;
    return Optional.of(new CompactionReport.Rewrite(sources, outputs, outputs + 2, bytes));
  }

  @Override
  public Snapshot after(List<RewriteTask> planned) {
    FlushForecast flushed = new FlushForecast(state, partitionValues);
    planned.stream()
        .filter(task -> task.table().equals(state.table().name().toString()))
        .map(Payloads::job)
        .forEach(flushed::apply);
    return new FileSnapshot(flushed.state(), flushed.partitionValues(), inlinedRows, order);
  }

  /**
   * All files, in groups of one partition and about the target size, to be written in today's
   * schema.
   */
  List<RestorePlan.Group> restoreGroups() {
    List<RestorePlan.Group> groups = new ArrayList<>();
    Map<Partition, List<PastFile>> open = new HashMap<>();
    Map<Partition, Long> bytes = new HashMap<>();
    for (LiveFile file : state.files().values()) {
      Optional<String> obstacle = obstacle(file);
      if (obstacle.isPresent()) {
        throw new UnsupportedTableException(
            state.locate(file.row().path()) + " cannot be restored: " + obstacle.get());
      }
      Partition partition = partitionOf(file);
      List<PastFile> inputs = open.get(partition);
      if (inputs == null || bytes.getOrDefault(partition, 0L) >= state.targetFileSize()) {
        inputs = new ArrayList<>();
        open.put(partition, inputs);
        bytes.remove(partition);
        groups.add(
            new RestorePlan.Group(
                partition, state.layout(state.snapshot(), directoryOf(file)), inputs));
      }
      inputs.add(new PastFile(input(file), file.row().lastSnapshot(), state.deletesOf(file)));
      bytes.merge(partition, file.row().sizeBytes(), Long::sum);
    }
    return groups;
  }

  private boolean isMerge(List<LiveFile> files) {
    return !files.stream().allMatch(rules::needsRewrite);
  }

  private Fragment fragment(LiveFile file, Optional<String> exclusion) {
    DataFileRow row = file.row();
    Fragment fragment =
        new Fragment(
                row.id(),
                row.rowCount(),
                file.deletedRows(),
                row.sizeBytes(),
                1 + file.openDeleteFiles().size(),
                rules.group(file) + "/" + partitionOf(file).key(),
                rules.mustRewrite(file),
                obstacle(file))
            .withDroppedBytes(rules.droppedBytes(file));
    if (state.erases() && exclusion.isPresent() && fragment.mustRewrite()) {
      return fragment.withObstacle(exclusion);
    }
    return exclusion.or(() -> rules.exclusion(file)).map(fragment::excluded).orElse(fragment);
  }

  private Optional<String> obstacle(LiveFile file) {
    if (file.hasSeveralDeleteFiles()) {
      return Optional.of("it has several current delete files; optimize unites them");
    }
    return partitionValues.containsKey(file.id())
        ? file.defect().or(() -> unknownMapping(file.row()))
        : Optional.of("neither the catalog nor its folders say which partition it belongs to");
  }

  private Optional<String> unknownMapping(DataFileRow row) {
    return row.mappingId() == null || state.definition().knowsMapping(row.mappingId())
        ? Optional.empty()
        : Optional.of("its column mapping is missing or of an unknown type");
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
        state.deletesOf(file).files().stream()
            .findFirst()
            .map(DatedDeletes.Dated::file)
            .orElse(null),
        file.inlinedDeletes().stream().map(Deletion::position).toList());
  }
}
