package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.Skip;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.CountingStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.lance.Dataset;

/** Every kind of table that Lance 12 writes, maintained by Laketender and judged by Lance. */
class FixturesTest {
  /** These have tests of their own: lance-core cannot read them, or they are large. */
  private static final Set<String> TESTED_ELSEWHERE =
      Set.of("overlays", "types_v2_3", "multi_page");

  private static final Set<String> NOTHING_TO_REWRITE =
      Set.of("index_scalar_deferred", "index_scalar_optimized", "stable_row_ids_compacted");

  @TempDir Path folder;

  static Stream<String> fixtures() {
    return LanceFixtures.names().stream().filter(name -> !TESTED_ELSEWHERE.contains(name));
  }

  static Stream<Arguments> fixturesInEachMode() {
    return fixtures()
        .flatMap(
            name ->
                Stream.of("auto", "re-encode", "try-binary-copy")
                    .filter(mode -> mode.equals("auto") || !name.startsWith("index_"))
                    .map(mode -> Arguments.of(name, mode)));
  }

  @ParameterizedTest
  @MethodSource("fixturesInEachMode")
  void lanceReadsTheSameRowsAfterACompaction(String fixture, String mode) {
    Path table = LanceFixtures.copy(fixture, folder);
    LanceJudge lance = LanceJudge.of(table);
    long version = lance.version();
    List<List<Object>> rows = lance.scanAndTake();
    int fragments = lance.fragmentRows().size();

    CompactionReport.Table report =
        Runs.LOCAL.compact(table, "compaction_mode=" + mode, "check_rows=true");

    // In this one an indexed fragment stays, and the compacted rows move behind it.
    boolean moves = fixture.equals("partial_update");
    assertThat(moves ? Tables.byId(lance.scanAndTake()) : lance.scanAndTake()).isEqualTo(rows);
    assertThat(lance.atVersion(version).scanAndTake()).isEqualTo(rows);
    if (NOTHING_TO_REWRITE.contains(fixture)) {
      assertThat(report.rewrites()).isEmpty();
      assertThat(report.skips()).isNotEmpty();
      assertThat(lance.version()).isEqualTo(version);
    } else {
      assertThat(lance.fragmentRows()).hasSizeLessThan(fragments);
      assertThat(lance.version()).isEqualTo(version + 1).isEqualTo(report.version());
    }
    assertThat(Runs.LOCAL.plan(table)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void oldVersionsReadAsBeforeUntilTheyExpireAndLanceCarriesOnAfterwards(String fixture) {
    Path table = LanceFixtures.copy(fixture, folder);
    LanceJudge lance = LanceJudge.of(table);
    Map<Long, List<List<Object>>> history = Tables.history(lance);

    Runs.LOCAL.compact(table);
    List<List<Object>> rows = lance.scanAndTake();
    Runs.LOCAL.cleanup(table, "retain_versions=1000", "delete_unverified=true");
    assertThat(Tables.history(lance)).containsAllEntriesOf(history);
    Runs.LOCAL.verify(table, "full=true");

    Runs.LOCAL.cleanup(table, "older_than=0");
    assertThat(lance.versions()).hasSize(1);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
    assertThat(Tables.files(table.resolve("data")).keySet())
        .filteredOn(name -> name.endsWith(".lance"))
        .containsExactlyInAnyOrderElementsOf(Tables.namedDataFiles(lance));

    // Lance 7 cannot remap every index that Lance 12 builds, which is no fault of ours.
    lance.change(
        dataset ->
            dataset.listIndexes().stream()
                .filter(name -> !name.startsWith("__"))
                .forEach(dataset::dropIndex));
    lance.delete("id = 1");
    List<List<Object>> expected = new ArrayList<>(rows);
    expected.removeIf(row -> row.get(0).equals(1L));
    // A scan gives a blob's place, not its bytes, so it cannot be appended again.
    if (!fixture.startsWith("blob")) {
      lance.append(lance.firstRows(3));
      expected.addAll(List.copyOf(expected.subList(0, 3)));
    }
    assertThat(lance.scanAndTake()).isEqualTo(expected);
    // Lance 7 cannot compact once the version that set up a MemWAL has expired; Lance 13 can.
    if (!fixture.equals("mem_wal")) {
      assertThat(Tables.byId(lance.compact().scanAndTake())).isEqualTo(Tables.byId(expected));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "re-encode", "force-binary-copy"})
  void columnsWithDifferentPageBoundariesStayAligned(String mode) {
    Path table = LanceFixtures.copy("multi_page", folder);
    LanceJudge lance = LanceJudge.of(table);
    List<Long> sample = LongStream.rangeClosed(0, 1000).map(i -> i * 1200 + 9).boxed().toList();
    List<List<Object>> taken = lance.take(sample);
    int digest = lance.scan().hashCode();

    Runs.LOCAL.compact(table, "compaction_mode=" + mode, "target_rows_per_fragment=2e6");

    assertThat(lance.fragmentRows()).containsExactly(1_200_010);
    assertThat(lance.take(sample)).isEqualTo(taken);
    assertThat(lance.scan().hashCode()).isEqualTo(digest);
  }

  @ParameterizedTest
  @ValueSource(strings = {"small_appends", "types_v2_0", "large_values_v2_1", "large_values_v2_2"})
  void aForcedCopyKeepsEveryRow(String fixture) {
    Path table = LanceFixtures.copy(fixture, folder);
    List<List<Object>> rows = LanceJudge.of(table).scanAndTake();

    Runs.LOCAL.compact(table, "compaction_mode=force-binary-copy");

    assertThat(LanceJudge.of(table).fragmentRows()).hasSize(1);
    assertThat(LanceJudge.of(table).scanAndTake()).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource({
    "deletes_updates, fragment 0 has deleted rows",
    "struct_list_mixed_nulls, fragment 1",
    "schema_evolution, fragment 0"
  })
  void aForcedCopyThatCannotWorkFailsBeforeWriting(String fixture, String reason) {
    Path table = LanceFixtures.copy(fixture, folder);
    CountingStore store = new CountingStore(new LocalStore(false));

    assertThat(Runs.LOCAL.on(store).compactionFailure(table, "compaction_mode=force-binary-copy"))
        .contains(reason);
    assertThat(store.calls(Operation.CREATE)).isZero();
  }

  @Test
  void theOlderManifestNamesAreKept() {
    Path table = LanceFixtures.copy("manifest_names_v1", folder);

    Runs.LOCAL.compact(table);

    assertThat(table.resolve("_versions/5.manifest")).exists();
  }

  @Test
  void indexedFragmentsAreLeftAloneWithTheReasonAndTheIndexStillAnswers() {
    Path table = LanceFixtures.copy("index_scalar", folder);
    LanceJudge lance = LanceJudge.of(table);

    OptimizationReport report = Runs.LOCAL.optimize(table);
    Runs.LOCAL.cleanup(table, "older_than=0");

    assertThat(report.compaction().tables().get(0).skips())
        .singleElement()
        .satisfies(skip -> assertThat(skip.reason()).contains("index", "key_idx"))
        .satisfies(skip -> assertThat(skip.fragmentIds()).containsExactly(0L, 1L, 2L));
    assertThat(Tables.byId(lance.scan(scan -> scan.filter("key < 300"))))
        .isNotEmpty()
        .isEqualTo(lance.scan(scan -> scan.filter("key < 300").useScalarIndex(false)));
  }

  @Test
  void fragmentsThatAnIndexHasYetToFollowAreLeftAlone() {
    Path table = LanceFixtures.copy("index_scalar_deferred", folder);

    CompactionReport.Table report = Runs.LOCAL.compact(table);

    assertThat(report.skips())
        .extracting(Skip::reason)
        .anyMatch(reason -> reason.contains("index"));
  }

  @Test
  void theWriteAheadLogIsNeverTouched() {
    Path table = LanceFixtures.copy("mem_wal", folder);
    Map<String, Long> log = Tables.files(table.resolve("_mem_wal"));

    Runs.LOCAL.compact(table);
    Runs.LOCAL.cleanup(table, "older_than=0", "delete_unverified=true");

    assertThat(Tables.files(table.resolve("_mem_wal"))).isNotEmpty().isEqualTo(log);
    assertThat(LanceJudge.of(table).read(Dataset::memWalIndexDetails)).isPresent();
  }
}
