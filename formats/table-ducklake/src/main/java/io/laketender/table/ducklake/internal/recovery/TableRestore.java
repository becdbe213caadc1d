package io.laketender.table.ducklake.internal.recovery;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.Options;
import io.laketender.core.report.HistoryReport;
import io.laketender.core.storage.Location;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Restorable;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.commit.Commit;
import io.laketender.table.ducklake.internal.commit.RestoreEdit;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import io.laketender.table.ducklake.internal.jdbc.UnknownOutcomeException;
import io.laketender.table.ducklake.internal.snapshot.RestorePlan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Restores one table of a lake. The lake's other tables stay as they are. */
public final class TableRestore implements Restorable.Restore {
  private final Lake lake;
  private final Options options;
  private final RestorePlan plan;
  private final List<HistoryReport.Entry> log;
  private final boolean inlinedRowsDiffer;

  public TableRestore(
      Lake lake, String table, long snapshot, Options options, RewriteContext context) {
    this.lake = lake;
    this.options = options;
    Commit.requireAllowed(lake, lake.read(options, Session::settings), options);
    this.plan = lake.read(options, session -> RestorePlan.read(session, table, snapshot, options));
    this.inlinedRowsDiffer = lake.read(options, session -> inlinedRowsDiffer(session.sql(), plan));
    this.log = new SnapshotLog(lake, options).entries(context);
  }

  @Override
  public long rowsBefore() {
    return log.get(log.size() - 1).rows();
  }

  @Override
  public long rowsAfter() {
    return log.stream()
        .filter(entry -> entry.version() <= plan.snapshot())
        .reduce((earlier, later) -> later)
        .orElseThrow()
        .rows();
  }

  @Override
  public boolean changesNothing() {
    return plan.ended().isEmpty() && plan.sources().isEmpty() && !inlinedRowsDiffer;
  }

  @Override
  public List<Location> files() {
    return plan.files();
  }

  @Override
  public CommitOutcome commit(RewriteContext context) {
    ParquetFiles files = new ParquetFiles(context, plan.keys());
    Map<RestorePlan.Group, List<WrittenFile>> written = new LinkedHashMap<>();
    for (RestorePlan.Group group : plan.groups()) {
      List<WrittenFile> output = files.rewriteAsOf(plan.snapshot(), group.layout(), group.inputs());
      output.forEach(files::check);
      written.put(group, output);
    }
    try {
      return lake.write(
          options, () -> context.advance(0), new RestoreEdit(plan, written, options)::apply);
    } catch (UnknownOutcomeException e) {
      return new CommitOutcome.Unknown(e);
    }
  }

  private static boolean inlinedRowsDiffer(Sql sql, RestorePlan plan) {
    return InlinedTable.of(sql, plan.table().id()).stream()
        .flatMap(table -> table.countByLifetime(sql).keySet().stream())
        .anyMatch(lifetime -> lifetime.isOpen() != lifetime.includes(plan.snapshot()));
  }
}
