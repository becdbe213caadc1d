package io.laketender.table.ducklake.internal.commit;

import io.laketender.core.option.Options;
import io.laketender.core.table.CommitOutcome;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.Lifetime;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import io.laketender.table.ducklake.internal.snapshot.RestorePlan;
import java.util.List;
import java.util.Map;

/**
 * Puts the files that were written for a plan in the place of all that differs from its snapshot.
 */
public record RestoreEdit(
    RestorePlan plan, Map<RestorePlan.Group, List<WrittenFile>> written, Options options) {
  /**
   * Rows that other clients have added since the plan go too, as all that came after the snapshot.
   */
  public CommitOutcome apply(Session session) {
    Sql sql = session.sql();
    RestorePlan now =
        RestorePlan.read(session, plan.table().name().toString(), plan.snapshot(), options);
    List<InlinedTable> inlined = InlinedTable.of(sql, plan.table().id());
    if (now.table().id() != plan.table().id()
        || !now.sources().keySet().equals(plan.sources().keySet())) {
      return new CommitOutcome.Conflicted("its files kept changing");
    }
    if (inlined.stream().anyMatch(table -> !table.endedAfter(sql, plan.snapshot()).isEmpty())) {
      return new CommitOutcome.Conflicted(
          "rows that must come back are inlined, and could not be flushed");
    }
    NewSnapshot snapshot = new NewSnapshot(session, now.table(), SnapshotRow.latest(sql));
    inlined.forEach(table -> table.endAddedAfter(sql, plan.snapshot(), snapshot.id()));
    now.ended().forEach(snapshot.files()::end);
    snapshot.files().useKeys(plan.keys());
    written.forEach(
        (group, files) ->
            files.forEach(
                file ->
                    snapshot
                        .files()
                        .addDataFile(
                            file, group.partition(), new Lifetime(snapshot.id(), null), null)));
    // As after any insert. A count above the live rows tells DuckDB not to trust the bounds.
    sql.execute(
        "UPDATE {table_stats} SET record_count = record_count + ? WHERE table_id = ?",
        written.values().stream().flatMap(List::stream).mapToLong(WrittenFile::rowCount).sum(),
        plan.table().id());
    snapshot.noteRestoreOf(plan.snapshot());
    snapshot.write(options, session.began());
    return new CommitOutcome.Committed(snapshot.id(), false);
  }
}
