package io.laketender.executor.internal.run;

import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.IndexReport.Action;
import io.laketender.core.table.Indexable;
import io.laketender.core.table.ManifestStore;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The index updates of one call, and their report. */
final class IndexRun {
  private final Options options;
  private final Failures failures;
  private final List<IndexReport.Table> tables = new ArrayList<>();
  private final CleanupRun autoCleanups;

  IndexRun(Resources resources, Options options, Failures failures) {
    this.failures = failures;
    this.options = options;
    this.autoCleanups = new CleanupRun(resources, options, failures);
  }

  Failures failures() {
    return failures;
  }

  /** Updates the indexes, and then cleans up if the stored config asks for that. */
  void update(ManifestStore history) {
    if (!(history instanceof Indexable indexable)) {
      failures.add(
          history.name(),
          new UnsupportedTableException(history.name() + ": its format has no indexes to update"));
      return;
    }
    autoCleanups.autoCleanAfter(history, () -> Compacted.by(update(history.name(), indexable)));
  }

  /**
   * Updates the indexes for {@code optimize}, whose own cleanup follows.
   *
   * @return whether anything was committed
   */
  boolean updateIfIndexable(ManifestStore history) {
    return history instanceof Indexable indexable && !update(history.name(), indexable).isEmpty();
  }

  /** The same once more, adding what is new to the report of the update just before. */
  boolean updateAgain(ManifestStore history) {
    Indexable indexable = (Indexable) history;
    Optional<Indexable.Outcome> outcome =
        failures.attempt(
            history.name(), () -> indexable.updateIndexes(indexable.forRepeatedUpdate(options)));
    outcome.ifPresent(again -> tables.add(joined(tables.remove(tables.size() - 1), again.table())));
    return outcome.filter(again -> !again.committedVersions().isEmpty()).isPresent();
  }

  IndexReport report() {
    return new IndexReport(
        options.isOn(CommonOptions.DRY_RUN),
        tables,
        autoCleanups.report().histories(),
        failures.toList());
  }

  private Set<Long> update(String name, Indexable history) {
    Optional<Indexable.Outcome> outcome =
        failures.attempt(name, () -> history.updateIndexes(options));
    outcome
        .map(Indexable.Outcome::table)
        .filter(table -> !table.indexes().isEmpty())
        .ifPresent(tables::add);
    return outcome.map(Indexable.Outcome::committedVersions).orElse(Set.of());
  }

  /** An index is skipped if the later update has skipped it, and up to date only if both say so. */
  private static IndexReport.Table joined(IndexReport.Table first, IndexReport.Table later) {
    List<IndexReport.Index> entries = new ArrayList<>(first.indexes());
    for (IndexReport.Index entry : later.indexes()) {
      if (entry.action() != Action.UP_TO_DATE) {
        entries.removeIf(
            earlier ->
                earlier.name().equals(entry.name())
                    && (earlier.action() == Action.UP_TO_DATE
                        || earlier.action() == Action.SKIPPED));
        entries.add(entry);
      }
    }
    return new IndexReport.Table(first.name(), later.version(), entries);
  }
}
