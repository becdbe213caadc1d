package io.laketender.executor;

import static io.laketender.core.option.CommonOptions.CHECK_ROWS;
import static io.laketender.core.option.CommonOptions.COMMIT_BATCH_BYTES;
import static io.laketender.core.option.CommonOptions.DELETE_UNVERIFIED;
import static io.laketender.core.option.CommonOptions.DRY_RUN;
import static io.laketender.core.option.CommonOptions.NUM_THREADS;
import static io.laketender.core.option.CommonOptions.OLDER_THAN;
import static io.laketender.core.option.CommonOptions.RETAIN_VERSIONS;
import static io.laketender.core.option.CommonOptions.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.laketender.OptionsJson;
import io.laketender.core.DamagedFileException;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Options;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.storage.Location;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.fake.FakeTable;
import io.laketender.testkit.SimulatedCrash;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptimizeTest {
  private static final Options DEFAULTS = Options.none();
  private static final Options AGE_ZERO = DEFAULTS.withText(OLDER_THAN, "0");

  @RegisterExtension final FakeLake lake = new FakeLake();
  private final FakeTable table = lake.table("events").append("ab", "cd", "ef", "gh");

  @Test
  void keepsTheVersionBeforeTheRunOnAnIdleTable() {
    lake.clock.advance(Duration.ofDays(8));

    lake.open().optimize(DEFAULTS);

    assertThat(table.versions()).containsExactly(4L, 5L);
    assertThat(table.read(4)).containsExactly("ab", "cd", "ef", "gh");
  }

  @Test
  void leavesOnlyTheNewFilesAtAgeZero() {
    lake.open().optimize(AGE_ZERO);

    assertThat(table.versions()).containsExactly(5L);
    assertThat(table.storedFiles()).hasSize(2).isEqualTo(table.reachedFiles());
  }

  @Test
  void comparesRowsUnaskedBeforeItDeletesItsInputs() {
    table.files.distortion = String::toUpperCase;

    OptimizationReport report = lake.open().optimize(AGE_ZERO.with(CHECK_ROWS, false));

    assertThat(report.compaction().failures().get(0).cause()).hasMessageContaining("other rows");
    assertThat(table.read()).containsExactly("ab", "cd", "ef", "gh");
  }

  @Test
  void cleansUpATableThatItCannotCompact() {
    table.beforeCompaction =
        () -> {
          throw new UnsupportedTableException("events is encrypted");
        };
    FakeTable other = lake.table("other").append("a", "b");

    OptimizationReport report = lake.open().optimize(AGE_ZERO);

    assertThat(report.compaction().failures()).extracting(Failure::table).containsExactly("events");
    assertThat(table.versions()).containsExactly(4L);
    assertThat(other.versions()).containsExactly(3L);
  }

  @Test
  void keepsEveryVersionOfATableInWhichItFoundDamage() {
    table.beforeSnapshot =
        () -> {
          throw new DamagedFileException(table.root.resolve("appended-3"), "it is cut short");
        };

    assertThat(lake.open().optimize(AGE_ZERO).failures()).hasSize(1);

    assertThat(table.versions()).hasSize(4);
  }

  @Test
  void keepsAVersionThatWasReplacedWithinTheRetentionInLaterRunsToo() {
    lake.clock.advance(Duration.ofDays(8));
    lake.open().optimize(DEFAULTS);
    lake.clock.advance(Duration.ofDays(6));

    lake.open().optimize(DEFAULTS);

    assertThat(table.read(4)).containsExactly("ab", "cd", "ef", "gh");
  }

  @Test
  void refusesACutoffFarAheadBeforeItChangesAnything() {
    Options mistyped =
        DEFAULTS.with(OLDER_THAN, Cutoff.at(lake.clock.instant().plus(Duration.ofDays(8))));

    assertThatThrownBy(() -> lake.open().optimize(mistyped))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("more than a week ahead");
    assertThat(table.versions()).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void doesNotCountItsOwnCommitAsTheHistoryMovingPastAFile() {
    lake.clock.advance(Duration.ofDays(1));
    Location arrivedEarly = table.root.resolve("of-a-later-version");
    lake.disk.put(arrivedEarly, new byte[1]);
    lake.clock.advance(Duration.ofDays(30));

    lake.open().optimize(AGE_ZERO).requireSuccess();

    assertThat(table.storedFiles()).contains(arrivedEarly);
  }

  @Test
  void flushesFirst() {
    table.flushOptions = Optional.of(DEFAULTS.with(FakeTable.TARGET_ROWS, 4L));
    lake.clock.advance(Duration.ofHours(2));

    OptimizationReport report =
        lake.open().optimize(DEFAULTS.with(FakeTable.TARGET_ROWS, 8L).with(RETAIN_VERSIONS, 1L));

    assertThat(report.compaction().tables())
        .extracting(part -> part.rewrites().size())
        .containsExactly(2, 1);
    assertThat(table.versions()).containsExactly(4L, 5L, 6L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{}", "{\"older_than\":0}", "{\"retain_versions\":3,\"commit_batch_bytes\":4}"})
  void dryRunNamesTheVersionsAndFilesThatTheRealRunTakes(String json) {
    table.drop(0);
    table.append("ij");
    lake.clock.advance(Duration.ofDays(8));
    Options options = OptionsJson.read(json, List.of());

    CleanupReport.Pruned forecast =
        lake.open().optimize(options.with(DRY_RUN, true)).cleanup().histories().get(0);

    assertThat(lake.calls.changes()).isZero();
    assertThat(forecast.deleted()).isNotEmpty();
    assertThat(forecast).isEqualTo(lake.open().optimize(options).cleanup().histories().get(0));
  }

  @Test
  void survivesACrashAtEveryStorageCallAndFinishesInTheNextRun() {
    Options options = AGE_ZERO.with(COMMIT_BATCH_BYTES, 4L).with(NUM_THREADS, 1L);
    int crashes = 0;
    for (boolean crashed = true; crashed; crashes++) {
      FakeTable victim = lake.table("victim" + crashes).append("ab", "cd", "ef", "gh");
      Options scoped = options.with(TABLE, victim.name());
      lake.faults.onAnyCall().after(crashes).crash();
      crashed = catchThrowable(() -> lake.open().optimize(scoped)) instanceof SimulatedCrash;
      lake.faults.heal();

      assertThat(victim.read().stream().sorted().collect(Collectors.joining()))
          .isEqualTo("abcdefgh");
      assertThat(victim.storedFiles()).containsAll(victim.reachedFiles());
      lake.open().optimize(scoped.with(DELETE_UNVERIFIED, true));
      assertThat(victim.read()).containsExactly("abcd", "efgh");
      assertThat(victim.storedFiles()).isEqualTo(victim.reachedFiles());
    }

    assertThat(crashes).isGreaterThan(20);
  }
}
