package io.laketender.core.report;

import io.laketender.core.option.Option;
import java.util.List;

/**
 * The outcome of an index update.
 *
 * @param tables only those that have an index
 * @param autoCleanups the cleanups that the tables' own config asked for after a commit
 */
public record IndexReport(
    boolean dryRun,
    List<Table> tables,
    List<CleanupReport.Pruned> autoCleanups,
    List<Failure> failures)
    implements Report {
  public IndexReport {
    tables = List.copyOf(tables);
    autoCleanups = List.copyOf(autoCleanups);
    failures = List.copyOf(failures);
  }

  @Override
  public List<BlockedWork> blocked() {
    return tables.stream().flatMap(table -> table.blocked().stream()).toList();
  }

  /** Whether any index was changed or, in a dry run, would be. */
  public boolean hasChanges() {
    return tables.stream().anyMatch(Table::hasChanges);
  }

  /** One table's part, which ends at {@code version}. An index has an entry for each action. */
  public record Table(String name, long version, List<Index> indexes) {
    public Table {
      indexes = List.copyOf(indexes);
    }

    /** Whether any of its indexes was changed or, in a dry run, would be. */
    public boolean hasChanges() {
      return indexes.stream()
          .anyMatch(
              index -> index.action() != Action.UP_TO_DATE && index.action() != Action.SKIPPED);
    }

    /** The indexes that were skipped. */
    public List<BlockedWork> blocked() {
      return indexes.stream()
          .filter(index -> index.action() == Action.SKIPPED)
          .map(
              index ->
                  new BlockedWork(name, Option.Step.INDEX, index.name() + ": " + index.detail()))
          .toList();
    }
  }

  /**
   * One thing that happened to one index.
   *
   * @param rows the rows that it concerned
   * @param detail why the index was skipped, or what else there is to say; may be empty
   */
  public record Index(String name, String kind, Action action, long rows, String detail) {}

  /** What can happen to an index. */
  public enum Action {
    /** There was nothing to do. */
    UP_TO_DATE,
    /** It now holds the row addresses that follow from the compactions whose remap was deferred. */
    CAUGHT_UP,
    /** New rows were added to it. */
    FOLDED,
    /** It was built anew from all rows. */
    RETRAINED,
    /** It was left as it was, although there is work to do. */
    SKIPPED
  }
}
