package io.laketender.executor.internal;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.ConfigReport;
import io.laketender.core.table.Configurable;
import io.laketender.core.table.ManifestStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads or changes the stored config of each history that the options select. */
record Configuration(Target target, Options options) {
  ConfigReport report(Function<Configurable, List<ConfigReport.Entry>> call) {
    Failures failures = new Failures();
    List<ConfigReport.Entry> entries = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    for (Target.Selection selection : target.select(options, failures, Option.Step.CONFIG)) {
      try {
        Configurable history = configurable(selection.history());
        List<ConfigReport.Entry> config = call.apply(history);
        entries.addAll(config);
        warnings.addAll(history.warningsAbout(config));
      } catch (InvalidOptionException e) {
        throw e;
      } catch (RuntimeException e) {
        failures.add(selection.history().name(), e);
      }
    }
    return new ConfigReport(entries, warnings, failures.toList());
  }

  private static Configurable configurable(ManifestStore history) {
    if (history instanceof Configurable configurable) {
      return configurable;
    }
    throw new UnsupportedTableException(history.name() + ": its format stores no config");
  }
}
