package io.laketender.index.lance.internal.fold;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.LanceOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** Calls Laketender on one table, and insists that it leaves nothing in its temporary folder. */
record Calls(ObjectStore store, Location table, Path temporaryFolder) {
  static final Options RETRAIN = Options.none().with(LanceOptions.RETRAIN, true);

  static Calls on(Path table) {
    return new Calls(
        new LocalStore(false), Location.of(table), table.resolveSibling("temporary files"));
  }

  Calls through(ObjectStore other) {
    return new Calls(other, table, temporaryFolder);
  }

  List<IndexReport.Index> index() {
    return index(Options.none());
  }

  List<IndexReport.Index> index(Options options) {
    return outcomes(call(opened -> opened.index(options)));
  }

  List<IndexReport.Index> optimize(Options options) {
    OptimizationReport report = call(opened -> opened.optimize(options));
    assertThat(report.compaction().failures()).isEmpty();
    assertThat(report.cleanup().failures()).isEmpty();
    return outcomes(report.index());
  }

  <T> T call(Function<Maintenance, T> call) {
    try (Laketender tender =
        Laketender.builder()
            .store(table.scheme(), store)
            .temporaryFolder(temporaryFolder)
            .build()) {
      return call.apply(tender.open(table.toString()));
    } finally {
      if (Files.isDirectory(temporaryFolder)) {
        assertThat(temporaryFolder).isEmptyDirectory();
      }
    }
  }

  private static List<IndexReport.Index> outcomes(IndexReport report) {
    if (!report.failures().isEmpty()) {
      throw new AssertionError(report.failures().get(0).cause());
    }
    assertThat(report.tables()).hasSize(1);
    return report.tables().get(0).indexes();
  }
}
