package io.laketender.table.ducklake.internal.snapshot;

import static java.util.Objects.requireNonNull;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Payload;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.Rehearsing;
import io.laketender.core.table.Snapshot;
import io.laketender.format.parquet.internal.model.FlushPreview;
import io.laketender.table.ducklake.internal.catalog.DeleteFileRow;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.job.DeleteFlushJob;
import io.laketender.table.ducklake.internal.job.Payloads;
import io.laketender.table.ducklake.internal.job.RowFlushJob;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a table has inlined in the catalog, as fragments that must each be rewritten alone: the rows
 * of one schema version, or the deletes from one data file. Several delete files of one data file
 * are united in the same way.
 *
 * <p>Deletes from a file that has ended stay where they are. They serve old snapshots alone, and go
 * when the file expires.
 */
public final class FlushSnapshot implements Rehearsing {
  private final TableState state;
  private final Map<Long, InlinedFlush> bySchemaVersion = new LinkedHashMap<>();

  private FlushSnapshot(Session session, String table, Options options) {
    state = TableState.read(session, table, options);
    for (InlinedTable inlined : InlinedTable.of(session.sql(), state.table().id())) {
      InlinedFlush.plan(session.sql(), state, inlined)
          .ifPresent(flush -> bySchemaVersion.put(inlined.schemaVersion(), flush));
    }
  }

  public static FlushSnapshot read(Lake lake, String table, Options options) {
    FlushSnapshot snapshot =
        lake.read(options, session -> new FlushSnapshot(session, table, options));
    // These start a DuckDB, for which no transaction should wait.
    if (snapshot.state.exclusion().isEmpty()) {
      snapshot.bySchemaVersion.replaceAll((version, flush) -> flush.checked(lake));
      if (options.isOn(CommonOptions.DRY_RUN)) {
        snapshot.bySchemaVersion.replaceAll((version, flush) -> flush.withForecast(lake));
      }
    }
    return snapshot;
  }

  @Override
  public long version() {
    return state.snapshot();
  }

  @Override
  public List<Fragment> fragments() {
    return Stream.concat(
            bySchemaVersion.values().stream().map(FlushSnapshot::fragment),
            state.files().values().stream()
                .filter(file -> !file.inlinedDeletes().isEmpty() || file.hasSeveralDeleteFiles())
                .map(FlushSnapshot::fragment))
        .map(fragment -> state.exclusion().map(fragment::excluded).orElse(fragment))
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
  public boolean isPaused() {
    return false;
  }

  @Override
  public Map<String, String> details() {
    return Map.of();
  }

  /** A flush comes first, so no task is planned before it. */
  @Override
  public Snapshot after(List<RewriteTask> planned) {
    return this;
  }

  @Override
  public Payload describeRewrite(List<Fragment> sources) {
    Fragment only = sources.get(0);
    if (only.kind() == Fragment.Kind.INLINED_ROWS) {
      return Payloads.write(jobOf(only));
    }
    LiveFile file = state.file(only);
    return Payloads.write(
        DeleteFlushJob.of(
            state.identity(),
            file.witness(),
            state.locate(file.row().path()),
            state.deletesOf(file)));
  }

  @Override
  public Optional<CompactionReport.Rewrite> forecast(List<Fragment> sources) {
    if (sources.get(0).kind() != Fragment.Kind.INLINED_ROWS) {
      return Optional.empty();
    }
    List<FlushPreview> files = jobOf(sources.get(0)).forecast();
    int deleteFiles = (int) files.stream().filter(file -> file.endedRows() > 0).count();
    long bytes = files.stream().mapToLong(FlushPreview::sizeBytes).sum();
    return Optional.of(
        new CompactionReport.Rewrite(sources, files.size(), files.size() + deleteFiles, bytes));
  }

  private RowFlushJob jobOf(Fragment rows) {
    return requireNonNull(bySchemaVersion.get(rows.id())).job();
  }

  private static Fragment fragment(InlinedFlush flush) {
    long id = flush.job().source().schemaVersion();
    InlinedTable.Tally tally = flush.tally();
    return new Fragment(id, tally.rows(), tally.ended(), 0, 0, "rows/" + id, true, flush.obstacle())
        .withKind(Fragment.Kind.INLINED_ROWS);
  }

  private static Fragment fragment(LiveFile file) {
    Optional<String> obstacle =
        file.hasEndedDeleteFiles()
            ? Optional.of("old snapshots read an earlier delete file; expire them first")
            : file.defect();
    long surplus =
        file.openDeleteFiles().stream().skip(1).mapToLong(DeleteFileRow::deleteCount).sum();
    return new Fragment(
            file.id(),
            file.inlinedDeletes().size() + surplus,
            0,
            0,
            0,
            "deletes/" + file.id(),
            true,
            obstacle)
        .withKind(Fragment.Kind.INLINED_DELETES);
  }
}
