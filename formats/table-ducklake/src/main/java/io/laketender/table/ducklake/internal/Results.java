package io.laketender.table.ducklake.internal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.summingLong;
import static java.util.stream.Collectors.toMap;

import io.laketender.core.plan.Fragment;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.Report;
import io.laketender.table.ducklake.DuckLake.Checkpoint;
import io.laketender.table.ducklake.DuckLake.CompactedFiles;
import io.laketender.table.ducklake.DuckLake.DeletedFile;
import io.laketender.table.ducklake.DuckLake.ExpiredSnapshot;
import io.laketender.table.ducklake.DuckLake.FlushedRows;
import io.laketender.table.ducklake.DuckLakeResult;
import io.laketender.table.ducklake.internal.catalog.TableName;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The common reports, as the rows that DuckLake's own calls return. */
final class Results {
  private Results() {}

  static DuckLakeResult<CompactedFiles> compacted(CompactionReport report) {
    List<CompactedFiles> rows = batches(report.tables(), batch -> true);
    List<String> notes = new ArrayList<>();
    for (CompactionReport.Table table : report.tables()) {
      TableName name = TableName.parse(table.name()).orElseThrow();
      table
          .skips()
          .forEach(
              skip ->
                  notes.add(
                      "%s: %s left: %s"
                          .formatted(
                              name, count(skip.fragmentIds().size(), "file"), skip.reason())));
      table.warnings().forEach(warning -> notes.add(name + ": " + warning));
    }
    return result(report.dryRun(), rows, notes, report, "no chosen table has a data file");
  }

  static DuckLakeResult<FlushedRows> flushed(CompactionReport report) {
    List<FlushedRows> rows = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (CompactionReport.Table table : report.tables()) {
      TableName name = TableName.parse(table.name()).orElseThrow();
      Map<Boolean, Long> counts =
          table.rewrites().stream()
              .flatMap(batch -> batch.sources().stream())
              .collect(
                  groupingBy(
                      source -> source.kind() == Fragment.Kind.INLINED_ROWS,
                      summingLong(Fragment::rows)));
      Optional.ofNullable(counts.get(true))
          .ifPresent(flushed -> rows.add(new FlushedRows(name.schema(), name.table(), flushed)));
      Optional.ofNullable(counts.get(false))
          .ifPresent(
              deletes ->
                  notes.add(
                      "%s: %s %s to delete files"
                          .formatted(
                              name,
                              count(deletes, "inlined delete"),
                              report.dryRun() ? "would move" : "moved")));
      table.skips().forEach(skip -> notes.add(name + ": not flushed: " + skip.reason()));
    }
    return result(
        report.dryRun(), rows, notes, report, "no chosen table has anything inlined to flush");
  }

  static DuckLakeResult<ExpiredSnapshot> expired(
      CleanupReport report, Map<Long, ExpiredSnapshot> described) {
    List<ExpiredSnapshot> rows =
        report.histories().stream()
            .flatMap(history -> history.expired().stream())
            .map(
                version ->
                    described.getOrDefault(
                        // Committed since they were described, so its details were never seen.
                        version.number(),
                        new ExpiredSnapshot(
                            version.number(), version.committed(), -1, "", null, null, null)))
            .toList();
    return result(
        report.dryRun(),
        rows,
        warnings(report),
        report,
        "no snapshot is chosen, and the latest always stays");
  }

  static DuckLakeResult<DeletedFile> deleted(CleanupReport report) {
    List<DeletedFile> rows = new ArrayList<>();
    List<String> notes = new ArrayList<>(warnings(report));
    for (CleanupReport.Pruned history : report.histories()) {
      history
          .deleted()
          .forEach(file -> rows.add(new DeletedFile(file.file().location(), file.file().size())));
      if (history.unverifiedFilesKept() > 0) {
        notes.add(
            "kept "
                + count(history.unverifiedFilesKept(), "unknown file")
                + " that a running writer may be about to commit");
      }
    }
    return result(report.dryRun(), rows, notes, report, "no such file is old enough to delete");
  }

  /** One {@code optimize}, taken apart into the steps that DuckLake's checkpoint has. */
  static Checkpoint checkpoint(OptimizationReport report, Map<Long, ExpiredSnapshot> described) {
    CompactionReport compaction = report.compaction();
    Map<Boolean, List<CompactionReport.Table>> byFlush =
        compaction.tables().stream()
            .collect(partitioningBy(table -> isFlush(table, compaction.tables())));
    List<CompactionReport.Table> ofFiles = byFlush.getOrDefault(false, List.of());
    boolean dryRun = compaction.dryRun();
    CleanupReport cleanup = report.cleanup();
    DuckLakeResult<CompactedFiles> files =
        compacted(new CompactionReport(dryRun, ofFiles, List.of(), compaction.failures()));
    return new Checkpoint(
        flushed(
            new CompactionReport(
                dryRun, byFlush.getOrDefault(true, List.of()), List.of(), List.of())),
        expired(cleanup, described),
        result(
            dryRun,
            batches(ofFiles, batch -> !dropsRows(batch)),
            files.notes(),
            files,
            "nothing to merge"),
        result(
            dryRun,
            batches(ofFiles, Results::dropsRows),
            List.of(),
            new CompactionReport(dryRun, List.of(), List.of(), List.of()),
            "nothing to rewrite"),
        deleted(only(cleanup, true)),
        deleted(only(cleanup, false)));
  }

  /** An {@code optimize} reports each table twice: its flush first, and then its files. */
  private static boolean isFlush(CompactionReport.Table table, List<CompactionReport.Table> all) {
    List<CompactionReport.Table> namesakes =
        all.stream().filter(other -> other.name().equals(table.name())).toList();
    return table.rewrites().isEmpty()
        ? namesakes.size() > 1 && namesakes.indexOf(table) == 0
        : table.rewrites().get(0).flushes();
  }

  private static boolean dropsRows(CompactionReport.Rewrite batch) {
    return batch.sources().stream().anyMatch(Fragment::mustRewrite);
  }

  private static List<CompactedFiles> batches(
      List<CompactionReport.Table> tables, Predicate<CompactionReport.Rewrite> chosen) {
    List<CompactedFiles> rows = new ArrayList<>();
    for (CompactionReport.Table table : tables) {
      TableName name = TableName.parse(table.name()).orElseThrow();
      table.rewrites().stream()
          .filter(chosen)
          .forEach(
              batch ->
                  rows.add(
                      new CompactedFiles(
                          name.schema(),
                          name.table(),
                          batch.sources().size(),
                          batch.fragmentsAdded())));
    }
    return rows;
  }

  /**
   * The scheduled files or the orphans of a cleanup, whose warnings and failures go with its
   * expiry.
   */
  private static CleanupReport only(CleanupReport report, boolean scheduled) {
    List<CleanupReport.Pruned> parts =
        report.histories().stream()
            .map(
                history ->
                    new CleanupReport.Pruned(
                        history.name(),
                        List.of(),
                        List.of(),
                        history.deleted().stream()
                            .filter(file -> file.verified() == scheduled)
                            .toList(),
                        0,
                        scheduled ? 0 : history.unverifiedFilesKept(),
                        List.of()))
            .toList();
    return new CleanupReport(report.dryRun(), parts, List.of());
  }

  static Map<Long, ExpiredSnapshot> describeSnapshots(Sql sql) {
    return sql
        .query(
            """
            SELECT s.snapshot_id, CAST(s.snapshot_time AS VARCHAR) AS moment, s.schema_version,
              coalesce(c.changes_made, '') AS changes, c.author, c.commit_message, c.commit_extra_info
            FROM {snapshot} s LEFT JOIN {snapshot_changes} c ON c.snapshot_id = s.snapshot_id
            """,
            row ->
                new ExpiredSnapshot(
                    row.number("snapshot_id"),
                    row.moment("moment"),
                    row.number("schema_version"),
                    row.text("changes"),
                    row.optionalText("author"),
                    row.optionalText("commit_message"),
                    row.optionalText("commit_extra_info")))
        .stream()
        .collect(toMap(ExpiredSnapshot::snapshotId, snapshot -> snapshot));
  }

  private static List<String> warnings(CleanupReport report) {
    return report.histories().stream().flatMap(history -> history.warnings().stream()).toList();
  }

  /** Doing nothing always comes with a reason. */
  private static <R> DuckLakeResult<R> result(
      boolean dryRun, List<R> rows, List<String> notes, Report report, String idle) {
    boolean silent = rows.isEmpty() && notes.isEmpty() && report.failures().isEmpty();
    return new DuckLakeResult<>(
        dryRun, rows, silent ? List.of(idle) : notes, report.failures(), report.blocked());
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
