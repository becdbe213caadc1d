package io.laketender.released;

import io.laketender.Laketender;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Options;
import io.laketender.core.report.OptimizationReport;
import java.time.Duration;

/** Optimizes the target that it is given, and keeps 30 days of versions. */
final class Nightly {
  public static void main(String[] arguments) {
    Options options =
        Options.none().with(CommonOptions.OLDER_THAN, Cutoff.age(Duration.ofDays(30)));
    try (Laketender tender = Laketender.builder().build();
        Maintenance target = tender.open(arguments[0])) {
      OptimizationReport report = target.optimize(options);
      report.requireSuccess();
      System.out.printf(
          "Replaced %d fragments and expired %d versions%n",
          report.compaction().fragmentsRemoved(), report.cleanup().oldVersions());
    }
  }
}
