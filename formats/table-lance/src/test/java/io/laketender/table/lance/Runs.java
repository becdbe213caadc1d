package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CompactionPlan;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.ConfigReport;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.storage.ObjectStore;
import io.laketender.storage.local.LocalStore;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Calls Laketender on a local table, and fails the test if a table fails. */
record Runs(ObjectStore store, Clock clock) {
  static final Runs LOCAL = new Runs(new LocalStore(false), Clock.systemUTC());

  Runs on(ObjectStore other) {
    return new Runs(other, clock);
  }

  Runs later(Duration by) {
    return new Runs(store, Clock.offset(clock, by));
  }

  /** Options written as {@code name=value}. */
  static Options options(String... settings) {
    Options options = Options.none();
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      Option<?> option =
          Stream.concat(CommonOptions.ALL.stream(), LanceOptions.ALL.stream())
              .filter(each -> each.name().equals(pair[0]))
              .findFirst()
              .orElseThrow();
      options = options.withText(option, pair[1]);
    }
    return options;
  }

  <T> T call(Object target, Function<Maintenance, T> call) {
    try (Laketender tender = Laketender.builder().store("file", store).clock(clock).build()) {
      return call.apply(tender.open(target.toString()));
    }
  }

  CompactionReport.Table compact(Object table, String... settings) {
    return only(call(table, opened -> opened.compact(options(settings))));
  }

  CleanupReport.Pruned cleanup(Object table, String... settings) {
    return onlyHistory(call(table, opened -> opened.cleanup(options(settings))));
  }

  OptimizationReport optimize(Object table, String... settings) {
    OptimizationReport report = call(table, opened -> opened.optimize(options(settings)));
    requireNone(report.compaction().failures());
    requireNone(report.cleanup().failures());
    return report;
  }

  void verify(Object table, String... settings) {
    requireNone(call(table, opened -> opened.verify(options(settings))).failures());
  }

  ConfigReport configure(Object table, Map<String, String> set, String... unset) {
    ConfigReport report =
        call(table, opened -> opened.updateConfig(set, Set.of(unset), Options.none()));
    requireNone(report.failures());
    return report;
  }

  /** The ids of each planned task's fragments. */
  List<List<Long>> plan(Object table, String... settings) {
    CompactionPlan plan = call(table, opened -> opened.plan(options(settings)));
    requireNone(plan.forecast().failures());
    return plan.tasks().stream()
        .map(task -> task.sources().stream().map(Fragment::id).toList())
        .toList();
  }

  /** Plans and executes, and commits nothing. */
  List<RewriteResult> rewrite(Object table, String... settings) {
    return call(
        table,
        opened ->
            opened.plan(options(settings)).tasks().stream()
                .map(task -> opened.execute(task, Options.none()))
                .toList());
  }

  CompactionReport.Table commit(Object table, List<RewriteResult> results) {
    return only(call(table, opened -> opened.commit(results, Options.none())));
  }

  String compactionFailure(Object table, String... settings) {
    return message(call(table, opened -> opened.compact(options(settings))).failures());
  }

  String cleanupFailure(Object table, String... settings) {
    return message(call(table, opened -> opened.cleanup(options(settings))).failures());
  }

  static String message(List<Failure> failures) {
    assertThat(failures).hasSize(1);
    String message = failures.get(0).cause().getMessage();
    assertThat(message).doesNotContain("\n");
    return message;
  }

  private static CompactionReport.Table only(CompactionReport report) {
    requireNone(report.failures());
    assertThat(report.tables()).hasSize(1);
    return report.tables().get(0);
  }

  private static CleanupReport.Pruned onlyHistory(CleanupReport report) {
    requireNone(report.failures());
    assertThat(report.histories()).hasSize(1);
    return report.histories().get(0);
  }

  private static void requireNone(List<Failure> failures) {
    if (!failures.isEmpty()) {
      throw new AssertionError(failures.get(0).cause().getMessage(), failures.get(0).cause());
    }
  }
}
