package io.laketender.table.ducklake.internal.snapshot;

import static java.util.Objects.requireNonNull;

import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Payload;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.Snapshot;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.FlushPreview;
import io.laketender.format.parquet.internal.model.InlinedRow;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.StoredOptions;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import io.laketender.table.ducklake.internal.job.DeleteFlushJob;
import io.laketender.table.ducklake.internal.job.Job;
import io.laketender.table.ducklake.internal.job.Payloads;
import io.laketender.table.ducklake.internal.job.RowFlushJob;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What a table has inlined in the catalog, as fragments that must each be rewritten alone: the rows
 * of one schema version, or the deletes from one data file.
 *
 * <p>Deletes from a file that has ended stay where they are. They serve old snapshots alone, and go
 * when the file expires.
 */
public final class FlushSnapshot implements Snapshot {
  private record Inlined(
      InlinedTable table, long schemaSnapshot, long count, Optional<List<InlinedRow>> rows) {}

  private final TableState state;
  private final Map<Long, Inlined> inlinedById = new LinkedHashMap<>();

  public FlushSnapshot(Session session, String table, Options options) {
    state = TableState.read(session, table, options);
    Sql sql = session.sql();
    for (InlinedTable inlined : InlinedTable.of(sql, state.table().id())) {
      long count = inlined.tally(sql, state.snapshot()).rows();
      if (count > 0) {
        long schemaSnapshot = state.definition().startOfVersion(inlined.schemaVersion());
        List<Column> columns = state.definition().columnsAt(schemaSnapshot);
        boolean readable = state.hold().isEmpty() && inlined.holdsExactly(sql, columns);
        // Negative, since the fragments that hold deletes have their data files' ids.
        inlinedById.put(
            -1 - inlined.schemaVersion(),
            new Inlined(
                inlined,
                schemaSnapshot,
                count,
                readable ? Optional.of(inlined.rows(sql, columns)) : Optional.empty()));
      }
    }
  }

  /** Whether a fragment of such a snapshot stands for rows, rather than for deletes. */
  public static boolean holdsRows(Fragment fragment) {
    return fragment.id() < 0;
  }

  @Override
  public long version() {
    return state.snapshot();
  }

  @Override
  public List<Fragment> fragments() {
    return Stream.concat(
            inlinedById.entrySet().stream()
                .map(
                    inlined ->
                        fragment(
                            inlined.getKey(),
                            inlined.getValue().count(),
                            () -> obstacle(inlined.getValue()))),
            state.files().values().stream()
                .filter(file -> !file.inlinedDeletes().isEmpty())
                .map(
                    file ->
                        fragment(file.id(), file.inlinedDeletes().size(), () -> obstacle(file))))
        .toList();
  }

  @Override
  public CompactionPolicy policy() {
    return new CompactionPolicy(
        new CompactionPolicy.AnyFiles(state.targetFileSize(), 0, Long.MAX_VALUE),
        1,
        CompactionPolicy.Budget.UNLIMITED);
  }

  @Override
  public List<String> warnings() {
    return List.of();
  }

  @Override
  public Payload describeRewrite(List<Fragment> sources) {
    Fragment only = sources.get(0);
    return Payloads.write(
        holdsRows(only)
            ? rowJob(requireNonNull(inlinedById.get(only.id())))
            : deleteJob(state.file(only)));
  }

  @Override
  public Optional<CompactionReport.Rewrite> forecast(List<Fragment> sources) {
    Inlined inlined = inlinedById.get(sources.get(0).id());
    if (inlined == null) {
      return Optional.empty();
    }
    List<FlushPreview> files = rowJob(inlined).preview();
    int deleteFiles = (int) files.stream().filter(file -> file.endedRows() > 0).count();
    long bytes = files.stream().mapToLong(FlushPreview::sizeBytes).sum();
    return Optional.of(
        new CompactionReport.Rewrite(sources, files.size(), files.size() + deleteFiles, bytes));
  }

  private Fragment fragment(long id, long count, Supplier<Optional<String>> obstacle) {
    Optional<String> hold = state.hold().or(obstacle);
    Fragment fragment = new Fragment(id, count, 0, 0, 0, "flush/" + id, true, hold);
    return state.exclusion().map(fragment::excluded).orElse(fragment);
  }

  private Optional<String> obstacle(Inlined inlined) {
    if (inlined.rows().isEmpty()) {
      return Optional.of(
          inlined.table().name() + " does not have the columns of its schema version");
    }
    return ParquetFiles.flushObstacle(
        state.definition().columnsAt(inlined.schemaSnapshot()), inlined.rows().get());
  }

  private static Optional<String> obstacle(LiveFile file) {
    return file.deleteFiles().size() > file.openDeleteFiles().size()
        ? Optional.of("old snapshots read an earlier delete file; expire them first")
        : file.defect();
  }

  private RowFlushJob rowJob(Inlined inlined) {
    Optional<TableDefinition.Partitioning> partitioning =
        state.definition().partitioningAt(inlined.schemaSnapshot());
    return new RowFlushJob(
        state.identity(),
        inlined.table(),
        state.snapshot(),
        state.layout(inlined.schemaSnapshot(), state.folder()),
        partitioning.map(TableDefinition.Partitioning::id).orElse(null),
        partitioning.map(TableDefinition.Partitioning::keys).orElse(List.of()),
        state.settings().get(StoredOptions.HIVE_FILE_PATTERN, state.table()).orElse(true),
        inlined.rows().orElseThrow());
  }

  private Job deleteJob(LiveFile file) {
    return new DeleteFlushJob(
        state.identity(),
        file.witness(),
        state.locate(file.row().path()),
        state.deleteFileOf(file),
        file.openDeleteFiles().stream()
            .mapToLong(open -> open.lifetime().begin())
            .findFirst()
            .orElse(0),
        file.inlinedDeletes());
  }
}
