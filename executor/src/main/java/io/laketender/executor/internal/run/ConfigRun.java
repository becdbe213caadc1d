package io.laketender.executor.internal.run;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.event.RunEvent;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.ConfigReport;
import io.laketender.core.table.Configurable;
import io.laketender.core.table.ManifestStore;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** Reads or changes the stored config of each history that the options select. */
record ConfigRun(Target target, Resources resources, Options options) {
  ConfigReport read() {
    return report(history -> new Configurable.Update(history.config(options), Set.of()));
  }

  ConfigReport update(Map<String, String> set, Set<String> unset) {
    return report(history -> update(history, set, unset));
  }

  private Configurable.Update update(
      Configurable history, Map<String, String> set, Set<String> unset) {
    List<ConfigReport.Entry> before = history.config(options);
    Configurable.Update update = history.updateConfig(set, unset, options);
    update.committedVersions().stream().sorted().map(OptionalLong::of).forEach(this::announce);
    // A lake's config has no versions, so only the values show that something was committed.
    if (update.committedVersions().isEmpty() && !update.config().equals(before)) {
      announce(OptionalLong.empty());
    }
    return update;
  }

  private void announce(OptionalLong version) {
    resources.events().committed(RunEvent.Committed.Reason.CONFIG, version);
  }

  private ConfigReport report(Function<Configurable, Configurable.Update> call) {
    Failures failures = resources.newFailures();
    CleanupRun autoCleanups = new CleanupRun(resources, options, failures);
    List<ConfigReport.Entry> entries = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    target.forEach(
        target.select(options, failures, Option.Step.CONFIG),
        selection -> {
          try {
            Configurable history = configurable(selection.history());
            Configurable.Update update = call.apply(history);
            entries.addAll(update.config());
            warnings.addAll(history.warningsAbout(update.config()));
            autoCleanups.autoCleanAfter(
                selection.history(), () -> Compacted.by(update.committedVersions()));
          } catch (InvalidOptionException e) {
            throw e;
          } catch (RuntimeException e) {
            failures.add(selection.history().name(), e);
          }
        });
    return new ConfigReport(
        entries, warnings, autoCleanups.report().histories(), failures.toList());
  }

  private static Configurable configurable(ManifestStore history) {
    if (history instanceof Configurable configurable) {
      return configurable;
    }
    throw new UnsupportedTableException(history.name() + ": its format stores no config");
  }
}
