package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.Laketender;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.concurrent.Workers;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.ConfigReport;
import io.laketender.core.table.Environment;
import io.laketender.core.table.ManifestStore;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.internal.layout.TextEntries;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.lance.Dataset;

class ConfigTest {
  private static final String COMPACTION = "lance.compaction.";
  private static final String AUTO_CLEANUP = "lance.auto_cleanup.";

  @TempDir Path folder;
  private Path table;
  private LanceJudge lance;

  @BeforeEach
  void fourFragments() {
    table = folder.resolve("events.lance");
    lance = Tables.withFragments(table, 10, 10, 10, 10);
  }

  @ParameterizedTest
  @CsvSource({
    "lance.compaction.target_rows_per_fragment, 1e6, 1000000",
    "lance.compaction.max_rows_per_group, 2_048, 2048",
    "lance.compaction.max_bytes_per_file, 64 MiB, 67108864",
    "lance.compaction.materialize_deletions, FALSE, false",
    "lance.compaction.materialize_deletions_threshold, 0.0001, 1.0E-4",
    "lance.compaction.batch_size, ' 64 ', 64",
    "lance.compaction.io_buffer_size, 1MB, 1000000",
    "lance.compaction.compaction_mode, re-encode, reencode",
    "lance.compaction.binary_copy_read_batch_bytes, 1 KiB, 1024",
    "lance.compaction.max_source_fragments, 5, 5",
    "lance.compaction.max_source_rows, 1_000, 1000",
    "lance.compaction.max_source_bytes, 1GB, 1000000000",
    "lance.compaction.max_overlays_per_fragment, None, none",
    "lance.compaction.data_storage_version, stable, 2.2",
    "lance.compaction.index_remap_mode, merged, compact",
    "lance.auto_cleanup.older_than, PT50H, 2days 2h",
    "lance.auto_cleanup.retain_versions, 0, 1",
    "lance.auto_cleanup.referenced_branch, True, true",
    "owner, ' as typed ', ' as typed '"
  })
  void aValueIsStoredAsLanceSpellsIt(String key, String typed, String stored) {
    ConfigReport report = Runs.LOCAL.configure(table, Map.of(key, typed));

    assertThat(report.entries()).containsExactly(new ConfigReport.Entry("events", key, stored));
    assertThat(lance.read(Dataset::getConfig)).isEqualTo(Map.of(key, stored));
    assertThat(lance.compact().fragmentRows()).containsExactly(40);
  }

  @Test
  void lancesOwnAutoCleanupObeysWhatWasStored() {
    Runs.LOCAL.configure(
        table,
        Map.of(
            AUTO_CLEANUP + "interval",
            "2",
            AUTO_CLEANUP + "older_than",
            "0",
            AUTO_CLEANUP + "retain_versions",
            "3"));

    assertThat(lance.append(Batches.sample(100, 1)).versions()).containsExactly(4L, 5L, 6L);
  }

  @Test
  void whatLanceWouldMisreadRemovesTheKeyInstead() {
    Runs.LOCAL.configure(
        table,
        Map.of(
            COMPACTION + "compaction_mode",
            "reencode",
            AUTO_CLEANUP + "interval",
            "99",
            AUTO_CLEANUP + "older_than",
            "1h"));

    Runs.LOCAL.configure(
        table,
        Map.of(COMPACTION + "compaction_mode", "auto", AUTO_CLEANUP + "interval", "0"),
        AUTO_CLEANUP + "older_than");

    assertThat(lance.read(Dataset::getConfig)).isEmpty();
  }

  @Test
  void aBadValueNamesItsKeyAndNothingIsStored() {
    assertThatThrownBy(
            () -> Runs.LOCAL.configure(table, Map.of("a", "b", AUTO_CLEANUP + "older_than", "7")))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("lance.auto_cleanup.older_than cannot be '7'");
    assertThat(lance.version()).isEqualTo(4);
  }

  @Test
  void aChangeThatChangesNothingCommitsNothing() {
    Runs.LOCAL.configure(table, Map.of(), "absent");

    assertThat(lance.version()).isEqualTo(4);
  }

  @Test
  void aSlowLanceWriterKeepsOurChangeAndConflictsOnlyOnTheSameKey() {
    try (Dataset sameKey = lance.open();
        Dataset deleting = lance.open()) {
      Runs.LOCAL.configure(table, Map.of("owner", "search"));

      assertThatThrownBy(() -> sameKey.updateConfig(Map.of("owner", "ads")))
          .hasMessageContaining("UpdateConfig");
      deleting.delete("id = 1");
    }
    assertThat(lance.read(Dataset::getConfig)).isEqualTo(Map.of("owner", "search"));
  }

  @Test
  void aCallBeatsTheConfigWhichBeatsTheDefault() {
    store(Map.of(COMPACTION + "target_rows_per_fragment", "20"));

    assertThat(Runs.LOCAL.plan(table)).hasSize(2);
    assertThat(Runs.LOCAL.plan(table, "target_rows_per_fragment=40")).hasSize(1);
    assertThat(LanceOptions.fromConfig(lance.read(Dataset::getConfig)))
        .isEqualTo(Runs.options("target_rows_per_fragment=20"));
  }

  @Test
  void aBadStoredValueFailsTheTableByItsKeyUnlessTheCallOverridesIt() {
    store(Map.of(COMPACTION + "max_source_rows", "many"));

    assertThat(Runs.LOCAL.compactionFailure(table))
        .contains("lance.compaction.max_source_rows cannot be 'many'");
    assertThat(Runs.LOCAL.compact(table, "max_source_rows=100").rewrites()).hasSize(1);
  }

  @Test
  void anUnknownCompactionKeyIsAWarningAndEveryKeyIsKept() {
    Map<String, String> config = Map.of(COMPACTION + "speed", "11", "lance.other", "x");
    store(config);

    assertThat(Runs.LOCAL.compact(table).warnings())
        .singleElement()
        .asString()
        .contains("lance.compaction.speed");
    assertThat(lance.read(Dataset::getConfig)).isEqualTo(config);
  }

  @Test
  void aCallReplacesTheStoredRetentionKeyByKey() {
    store(Map.of(AUTO_CLEANUP + "retain_versions", "3", AUTO_CLEANUP + "older_than", "30days"));
    Runs nextWeek = Runs.LOCAL.later(Duration.ofDays(8));

    assertThat(nextWeek.cleanup(table, "retain_versions=1").expired()).isEmpty();
    nextWeek.cleanup(table, "older_than=1h");
    assertThat(lance.versions()).containsExactly(3L, 4L, 5L);
  }

  @ParameterizedTest
  @CsvSource({"3, 2", "4, 6", "0, 6"})
  void autoCleanupRunsOnlyWhenOurCommitHitsTheInterval(String interval, int versionsLeft) {
    Manifests.amendLatest(
        table,
        manifest ->
            manifest.addAllConfig(
                TextEntries.of(
                    Map.of(
                        AUTO_CLEANUP + "interval", interval, AUTO_CLEANUP + "older_than", "0s"))));
    Runs.LOCAL.configure(table, Map.of("owner", "search"));

    Runs.LOCAL.compact(table);

    assertThat(lance.versions()).hasSize(versionsLeft).contains(5L, 6L);
  }

  @Test
  void aChangeOfTheConfigThatHitsTheIntervalCleansUpAndKeepsTheVersionBeforeIt() {
    ConfigReport report =
        Runs.LOCAL.configure(
            table, Map.of(AUTO_CLEANUP + "interval", "5", AUTO_CLEANUP + "older_than", "0"));

    assertThat(lance.versions()).containsExactly(4L, 5L);
    assertThat(report.autoCleanups().get(0).expired()).hasSize(3);
    assertThat(Runs.LOCAL.configure(table, Map.of(), "absent").autoCleanups()).isEmpty();
    assertThat(Runs.LOCAL.configure(table, Map.of("owner", "search")).autoCleanups()).isEmpty();
  }

  @Test
  void anIntervalCannotBeLeftWithoutARetention() {
    Map<String, String> interval = Map.of(AUTO_CLEANUP + "interval", "20");
    String age = AUTO_CLEANUP + "older_than";
    assertRefused(() -> Runs.LOCAL.configure(table, interval), "only two versions");

    Runs.LOCAL.configure(table, Map.of(age, "14d"));
    assertRefused(() -> Runs.LOCAL.configure(table, interval, age), "only two versions");

    Runs.LOCAL.configure(table, interval);
    assertRefused(() -> Runs.LOCAL.configure(table, Map.of(), age), "only two versions");
  }

  @Test
  void keysOnWhichLance15WouldRefuseEveryCommitAreNotStored() {
    assertRefused(
        () -> Runs.LOCAL.configure(table, Map.of(AUTO_CLEANUP + "policy_interval", "20")),
        "without a policy");

    Runs.LOCAL.configure(
        table, Map.of(AUTO_CLEANUP + "interval", "20", AUTO_CLEANUP + "older_than", "14d"));
    assertRefused(
        () -> Runs.LOCAL.configure(table, Map.of(AUTO_CLEANUP + "keep_one.per_interval", "1day")),
        "beside a retention policy");
  }

  @Test
  void anIntervalWithoutRetentionDeletesNothingAndWarns() {
    Manifests.amendLatest(
        table,
        manifest -> manifest.addAllConfig(TextEntries.of(Map.of(AUTO_CLEANUP + "interval", "1"))));

    assertThat(Runs.LOCAL.configure(table, Map.of("laketender.paused", "true")).warnings())
        .singleElement()
        .asString()
        .contains("deletes nothing");

    assertThat(Runs.LOCAL.compact(table).warnings()).hasSize(1);
    assertThat(lance.versions()).hasSize(6);
  }

  @Test
  void aMistypedKeyOfOursStopsMaintenanceUntilItIsRemoved() {
    Manifests.amendLatest(
        table,
        manifest -> manifest.addAllConfig(TextEntries.of(Map.of("laketender.pasued", "true"))));
    long version = lance.version();

    try (Laketender tender = Laketender.builder().build();
        Maintenance opened = tender.open(table.toString())) {
      assertThat(opened.optimize(Options.none().withText(CommonOptions.OLDER_THAN, "0")).failures())
          .isNotEmpty()
          .allMatch(
              failure -> failure.message().contains("nearest known key is laketender.paused"));
      assertThat(lance.version()).isEqualTo(version);
      assertThat(lance.versions()).contains(1L);

      opened.updateConfig(Map.of(), Set.of("laketender.pasued"), Options.none()).requireSuccess();
      opened.optimize().requireSuccess();
    }
  }

  @Test
  void theStoredDeleteRateAndPauseReachTheExecutor() {
    Runs.LOCAL.configure(
        table, Map.of(AUTO_CLEANUP + "delete_rate_limit", "50", "laketender.paused", "true"));
    Environment environment =
        new Environment(new LocalStore(false), Clock.systemUTC(), Workers.NONE, folder, 1 << 20);

    try (ManifestStore opened = new LanceTableFormat().open(table.toString(), environment).get(0)) {
      assertThat(opened.history(Options.none(), Instant.now()).policy().deleteRequestsPerSecond())
          .hasValue(50);
      assertThat(opened.snapshot("events", Options.none()).isPaused()).isTrue();
    }
  }

  private void assertRefused(Runnable change, String cause) {
    long version = lance.version();
    assertThatThrownBy(change::run).hasMessageContainingAll("was not changed", cause);
    assertThat(lance.version()).isEqualTo(version);
  }

  private void store(Map<String, String> config) {
    lance.change(dataset -> dataset.updateConfig(config));
  }
}
