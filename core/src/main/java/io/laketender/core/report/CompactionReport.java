package io.laketender.core.report;

import io.laketender.core.plan.Fragment;
import java.util.List;

/**
 * The outcome of a compaction.
 *
 * @param autoCleanups the cleanups that the tables' own config asked for after a commit
 */
public record CompactionReport(
    boolean dryRun,
    List<Table> tables,
    List<CleanupReport.Pruned> autoCleanups,
    List<Failure> failures) {
  public CompactionReport {
    tables = List.copyOf(tables);
    autoCleanups = List.copyOf(autoCleanups);
    failures = List.copyOf(failures);
  }

  /** One table's part, which ends at {@code version}. With no rewrites, the skips say why. */
  public record Table(
      String name,
      long version,
      List<Rewrite> rewrites,
      List<Skip> skips,
      RemainingWork remaining,
      List<String> warnings) {
    public Table {
      rewrites = List.copyOf(rewrites);
      skips = List.copyOf(skips);
      warnings = List.copyOf(warnings);
    }
  }

  /** One committed task. In a dry run, what is added is a forecast. */
  public record Rewrite(
      List<Fragment> sources, int fragmentsAdded, int filesAdded, long bytesAdded) {
    public Rewrite {
      sources = List.copyOf(sources);
    }
  }
}
