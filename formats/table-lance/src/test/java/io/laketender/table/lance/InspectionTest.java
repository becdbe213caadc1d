package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.StorageSplit;
import io.laketender.testsupport.lance.LanceFixtures;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@code inspect} says of each fixture, against the disk and against the real run. */
class InspectionTest {
  private static final List<String> OWNED_FOLDERS =
      List.of("data/", "_deletions/", "_indices/", "_transactions/", "_versions/");

  @TempDir Path folder;

  static Stream<String> fixtures() {
    return LanceFixtures.names().stream()
        .filter(name -> !Set.of("types_v2_3", "multi_page").contains(name));
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void theSplitAddsUpAndTheForecastComesTrue(String fixture) {
    Path table = LanceFixtures.copy(fixture, folder);
    InspectionReport inspection = inspect(table, "older_than=0");
    assertThat(inspection.histories().get(0).split().total()).isEqualTo(ownedBytes(table));

    OptimizationReport real = Runs.LOCAL.optimize(table, "older_than=0");

    assertThat(counts(inspection.forecast())).isEqualTo(counts(real));
    assertThat(removals(inspection.forecast())).isEqualTo(removals(real));
    StorageSplit after = inspect(table).histories().get(0).split();
    assertThat(after.total()).isEqualTo(ownedBytes(table));
    assertThat(after.reclaimable() + after.heldByRetention()).isZero();
  }

  @Test
  void eachShareIsWhatLettingItGoFrees() {
    Path table = folder.resolve("events.lance");
    Tables.withFragments(table, 100, 100).tag("early", 1).compact().delete("id < 50").compact();
    Tables.put(table.resolve("data/uncommitted.lance"), "12345");
    StorageSplit split = inspect(table).histories().get(0).split();

    assertThat(freedBy(table, "older_than=0")).isPositive().isEqualTo(split.heldByRetention());
    assertThat(freedBy(table, "older_than=0", "prune_tagged=true"))
        .isPositive()
        .isEqualTo(split.heldByRef().get("tag early"));
    assertThat(freedBy(table, "delete_unverified=true")).isEqualTo(5).isEqualTo(split.unverified());
    assertThat(ownedBytes(table)).isEqualTo(split.live());
  }

  private static InspectionReport inspect(Path table, String... settings) {
    InspectionReport report =
        Runs.LOCAL.call(table, opened -> opened.inspect(Runs.options(settings)));
    assertThat(report.failures()).isEmpty();
    return report;
  }

  private static long freedBy(Path table, String... settings) {
    long before = ownedBytes(table);
    Runs.LOCAL.cleanup(table, settings);
    return before - ownedBytes(table);
  }

  private static long ownedBytes(Path table) {
    return Tables.files(table).entrySet().stream()
        .filter(
            file ->
                OWNED_FOLDERS.stream().anyMatch(file.getKey()::startsWith)
                    && !file.getKey().endsWith("hint.json"))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  /** The fragments that each task removes and adds. */
  private static List<List<Integer>> counts(OptimizationReport report) {
    return report.compaction().tables().get(0).rewrites().stream()
        .map(rewrite -> List.of(rewrite.sources().size(), rewrite.fragmentsAdded()))
        .toList();
  }

  private static List<Object> removals(OptimizationReport report) {
    CleanupReport.Pruned pruned = report.cleanup().histories().get(0);
    return List.of(pruned.expired(), Set.copyOf(pruned.deleted()), pruned.bytesRemoved());
  }
}
