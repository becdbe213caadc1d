package io.laketender.core.report;

import io.laketender.core.plan.Fragment;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The outcome of a compaction.
 *
 * @param autoCleanups the cleanups that the tables' own config asked for after a commit
 */
public record CompactionReport(
    boolean dryRun,
    List<Table> tables,
    List<CleanupReport.Pruned> autoCleanups,
    List<Failure> failures)
    implements Report {
  public CompactionReport {
    tables = List.copyOf(tables);
    autoCleanups = List.copyOf(autoCleanups);
    failures = List.copyOf(failures);
  }

  @Override
  public List<BlockedWork> blocked() {
    return tables.stream()
        .flatMap(table -> BlockedWork.among(table.name(), table.skips()).stream())
        .toList();
  }

  /** Over all tables, as are the other totals. A DuckLake's fragment is one data file. */
  public long fragmentsRemoved() {
    return total(rewrite -> rewrite.sources().size());
  }

  /** The fragments that took their place. */
  public long fragmentsAdded() {
    return total(Rewrite::fragmentsAdded);
  }

  /** The data and deletion files that left the latest version. They stay until a cleanup. */
  public long filesRemoved() {
    return total(rewrite -> rewrite.sources().stream().mapToLong(Fragment::files).sum());
  }

  /** The files that were written. */
  public long filesAdded() {
    return total(Rewrite::filesAdded);
  }

  /** The size of the files that were written. */
  public long bytesAdded() {
    return total(Rewrite::bytesAdded);
  }

  private long total(ToLongFunction<Rewrite> figure) {
    return tables.stream().flatMap(table -> table.rewrites().stream()).mapToLong(figure).sum();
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

    /** Whether it moved what was inlined to files. */
    public boolean flushes() {
      return sources.stream().anyMatch(source -> source.kind() != Fragment.Kind.FILES);
    }
  }
}
