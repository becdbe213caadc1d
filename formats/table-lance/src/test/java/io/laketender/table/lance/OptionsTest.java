package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.OptionsJson;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.report.CompactionReport;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
  @TempDir Path folder;
  private Path table;

  @BeforeEach
  void nameTheTable() {
    table = folder.resolve("events.lance");
  }

  @Test
  void theRowTargetLeavesNoStrandedRemainder() {
    LanceJudge lance =
        Tables.withFragments(table, 200, 200, 200, 200, 200, 200, 200, 200, 200, 200);

    Runs.LOCAL.compact(table, "target_rows_per_fragment=500");

    assertThat(lance.fragmentRows()).containsExactly(600, 600, 800);
    assertThat(Runs.LOCAL.plan(table, "target_rows_per_fragment=500")).isEmpty();
  }

  @Test
  void aByteCapBelowTheRowTargetSplitsTheOutputAndTheSecondPlanIsEmpty() {
    LanceJudge lance = Tables.withFragments(table, IntStream.range(0, 12).map(i -> 3000).toArray());
    List<List<Object>> rows = lance.scan();

    Runs.LOCAL.compact(table, "max_bytes_per_file=150kB");

    assertThat(lance.fragmentRows()).hasSizeBetween(2, 6);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
    assertThat(Runs.LOCAL.plan(table, "max_bytes_per_file=150kB")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "materialize_deletions=true, 1",
    "materialize_deletions=false, 0",
    "materialize_deletions_threshold=0, 2",
    "materialize_deletions_threshold=-1, 2",
    "materialize_deletions_threshold=0.5, 0",
    "materialize_deletions_threshold=2, 0"
  })
  void fullFragmentsAreRewrittenOnlyForEnoughDeletedRows(String setting, int rewritten) {
    Tables.withFragments(table, 100, 100, 100).delete("id < 20 OR id = 200");

    assertThat(Runs.LOCAL.plan(table, "target_rows_per_fragment=100", setting)).hasSize(rewritten);
  }

  @ParameterizedTest
  @ValueSource(strings = {"max_source_fragments=3", "max_source_rows=35"})
  void aBudgetIsNeverExceededAndTheRestIsReported(String budget) {
    LanceJudge lance = Tables.withFragments(table, 10, 10, 10, 10, 10);

    CompactionReport.Table report = Runs.LOCAL.compact(table, budget);

    assertThat(lance.fragmentRows()).containsExactly(10, 10, 30);
    assertThat(report.remaining().fragments()).isEqualTo(2);
  }

  @Test
  void theByteBudgetCountsOverlayFiles() {
    table = LanceFixtures.copy("overlays", folder);
    long bytes =
        Tables.files(table.resolve("data")).values().stream().mapToLong(size -> size).sum();

    assertThat(Runs.LOCAL.plan(table, "max_source_bytes=" + bytes))
        .containsExactly(List.of(0L, 1L));
    assertThat(Runs.LOCAL.plan(table, "max_source_bytes=" + (bytes - 1))).isEmpty();
  }

  @Test
  void noTaskCrossesAnExcludedFragment() {
    Tables.withFragments(table, 10, 10, 10, 10, 10);

    assertThat(Runs.LOCAL.plan(table, "excluded_fragment_ids=2, 2, 99"))
        .containsExactly(List.of(0L, 1L), List.of(3L, 4L));
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "1, 1", "2, 0", "NONE, 0"})
  void aFullFragmentIsRewrittenOnceItHasTooManyOverlays(String limit, int tasks) {
    table = LanceFixtures.copy("overlays", folder);

    assertThat(
            Runs.LOCAL.plan(
                table, "target_rows_per_fragment=20", "max_overlays_per_fragment=" + limit))
        .hasSize(tasks);
  }

  @Test
  void foldedOverlaysNoLongerLockOlderReadersOut() {
    table = LanceFixtures.copy("overlays", folder);

    Runs.LOCAL.compact(table, "check_rows=true");

    assertThat(LanceJudge.of(table).scan(scan -> scan.filter("id IN (1, 3, 5, 7, 9)")))
        .extracting(row -> row.get(2))
        .containsExactly(1001.0, 0.75, 2005.0, 1007.0, 2009.0);
  }

  @ParameterizedTest
  @CsvSource({
    "compaction_mode=auto, false",
    "compaction_mode=reencode, false",
    "compaction_mode=TRY_BINARY_COPY, true",
    "enable_binary_copy=true, true",
    "enable_binary_copy_force=true, false",
    "enable_binary_copy=true compaction_mode=re-encode, false"
  })
  void theModeDecidesWhetherTinyPagesAreCopied(String settings, boolean copied) {
    Path reference = LanceFixtures.copy("small_appends", folder.resolve("reference"));
    table = LanceFixtures.copy("small_appends", folder);
    long encoded =
        Runs.LOCAL.compact(reference, "compaction_mode=re-encode").rewrites().get(0).bytesAdded();

    long written = Runs.LOCAL.compact(table, settings.split(" ")).rewrites().get(0).bytesAdded();

    assertThat(written > 2 * encoded).isEqualTo(copied);
  }

  @Test
  void bothDeprecatedFlagsForceACopy() {
    Tables.withFragments(table, 10, 10).delete("id = 15");

    assertThat(
            Runs.LOCAL.compactionFailure(
                table, "enable_binary_copy=true", "enable_binary_copy_force=true"))
        .contains("fragment 1 has deleted rows");
  }

  @Test
  void theLegacyFileVersionGetsRowGroupsOfTheGivenSize() {
    table = LanceFixtures.copy("types_legacy", folder);

    Runs.LOCAL.compact(table, "max_rows_per_group=500");

    assertThat(LanceJudge.of(table).batchRows()).containsExactly(500, 500, 303);
  }

  @Test
  void theByteCapHoldsForLegacyFilesWhoseSizesTheManifestLacks() {
    LanceJudge lance = LanceJudge.of(table).create("legacy", Batches.sample(0, 1000));
    for (int first = 1000; first < 6000; first += 1000) {
      lance.append(Batches.sample(first, 1000));
    }
    List<List<Object>> rows = lance.scan();

    Runs.LOCAL.optimize(table, "max_bytes_per_file=70000", "older_than=0");

    assertThat(Tables.files(table.resolve("data")).values())
        .hasSizeBetween(2, 3)
        .allMatch(size -> size < 105_000);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
  }

  @Test
  void aSmallerBufferHoldsSmallerPagesSoThatTheFileHasMoreOfThem() {
    Function<String, Long> bytes =
        size -> {
          Path copy = LanceFixtures.copy("multi_page", folder.resolve(size));
          return Runs.LOCAL
              .compact(
                  copy,
                  "io_buffer_size=" + size,
                  "compaction_mode=reencode",
                  "target_rows_per_fragment=2e6")
              .rewrites()
              .get(0)
              .bytesAdded();
        };

    assertThat(bytes.apply("64kB")).isGreaterThan(bytes.apply("1GB"));
  }

  @Test
  void aBufferSmallerThanAnyBatchStillFinishes() {
    table = LanceFixtures.copy("large_values_v2_2", folder);
    List<List<Object>> rows = LanceJudge.of(table).scan();

    Runs.LOCAL.compact(table, "io_buffer_size=1", "batch_size=1000", "num_threads=1");

    assertThat(LanceJudge.of(table).fragmentRows()).hasSize(1);
    assertThat(LanceJudge.of(table).scanAndTake()).isEqualTo(rows);
  }

  @Test
  void transactionPropertiesAreStoredWithTheCommitAndInspected() {
    LanceJudge lance = Tables.withFragments(table, 10, 10);

    Runs.LOCAL.compact(table, "transaction_properties=job=nightly,why=a\\,b=c");

    Map<String, String> stored =
        lance.read(
            dataset ->
                dataset.readTransaction().orElseThrow().transactionProperties().orElseThrow());
    assertThat(stored)
        .containsOnlyKeys("job", "why", "laketender.run")
        .containsAllEntriesOf(Map.of("job", "nightly", "why", "a,b=c"));
    assertThat(Runs.LOCAL.call(table, Maintenance::inspect).tables().get(0).details())
        .containsEntry("transaction_properties.job", "nightly")
        .containsEntry("file_version", "2.1");
  }

  @Test
  void theTablesOwnFileVersionIsNoMixture() {
    table = LanceFixtures.copy("small_appends", folder);

    assertThat(Runs.LOCAL.compact(table, "data_storage_version=stable").warnings()).isEmpty();
    assertThat(LanceJudge.of(table).fragmentRows()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "small_appends, 0.1, cannot be mixed",
    "types_legacy, 2.1, cannot be mixed",
    "types_v2_2, 2.1, map",
    "struct_list_mixed_nulls, 2.0, null",
    "blob_v1_v2_1, stable, first-format blobs"
  })
  void aChangeOfFileVersionThatWouldLoseSomethingIsRefused(
      String fixture, String version, String reason) {
    table = LanceFixtures.copy(fixture, folder);
    Map<String, Long> before = Tables.files(table);

    assertThat(Runs.LOCAL.compactionFailure(table, "data_storage_version=" + version))
        .contains(reason);
    assertThat(Tables.files(table)).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "target_rows_per_fragment=0, at least 1",
    "max_source_bytes=0, at least 1",
    "compaction_mode=fast, expected auto",
    "data_storage_version=2.3, expected 0.1",
    "excluded_fragment_ids=-1, at least 0",
    "transaction_properties=nightly, expected pairs"
  })
  void aBadValueIsRefusedWithTheRule(String setting, String rule) {
    assertThatThrownBy(() -> Runs.options(setting))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining(setting.substring(0, setting.indexOf('=')))
        .hasMessageContaining(rule);
  }

  @Test
  void optionsRoundTripThroughJson() {
    Map<String, String> awkward = Map.of("a=b,c", "\\ \"é\"\n,", "empty", "");
    Options options =
        Runs.options(
                "compaction_mode=try-binary-copy",
                "max_overlays_per_fragment=none",
                "excluded_fragment_ids=7,3",
                "max_bytes_per_file=64 MiB")
            .with(LanceOptions.TRANSACTION_PROPERTIES, awkward);

    Options read = OptionsJson.read(OptionsJson.write(options), LanceOptions.ALL);

    assertThat(read).isEqualTo(options);
    assertThat(read.get(LanceOptions.TRANSACTION_PROPERTIES)).contains(awkward);
  }
}
