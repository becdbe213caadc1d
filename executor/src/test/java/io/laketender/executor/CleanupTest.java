package io.laketender.executor;

import static io.laketender.core.option.CommonOptions.COMMIT_BATCH_BYTES;
import static io.laketender.core.option.CommonOptions.DELETE_UNVERIFIED;
import static io.laketender.core.option.CommonOptions.DRY_RUN;
import static io.laketender.core.option.CommonOptions.OLDER_THAN;
import static io.laketender.core.option.CommonOptions.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.ProgressListener;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Version;
import io.laketender.core.report.CleanupReport;
import io.laketender.core.report.CompactionReport;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.fake.FakeTable;
import io.laketender.testkit.Operation;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CleanupTest {
  private static final Options DEFAULTS = Options.none();
  private static final Options AGE_ZERO = DEFAULTS.withText(OLDER_THAN, "0");

  @RegisterExtension final FakeLake lake = new FakeLake();
  private final FakeTable table = lake.table("events").append("ab", "cd", "ef", "gh");

  @Test
  void expiresOldVersionsAndDeletesWhatOnlyTheyReached() {
    lake.open().compact(DEFAULTS);
    assertThat(cleanup(DEFAULTS).expired()).isEmpty();
    lake.clock.advance(Duration.ofDays(8));

    CleanupReport.Pruned pruned = cleanup(DEFAULTS);

    assertThat(table.versions()).containsExactly(5L);
    assertThat(table.storedFiles()).isEqualTo(table.reachedFiles());
    assertThat(pruned.deleted()).hasSize(4);
    assertThat(pruned.bytesRemoved()).isEqualTo(4 * 100 + 8);
    assertThat(lake.progress)
        .endsWith(new ProgressListener.Progress("events", ProgressListener.Phase.DELETING, 4, 4));
  }

  @Test
  void sparesAFileThatNoVersionNamesForSevenDays() {
    strays(1);
    lake.clock.advance(Duration.ofDays(6));
    assertThat(cleanup(AGE_ZERO).unverifiedFilesKept()).isOne();
    assertThat(table.storedFiles()).hasSize(5);

    lake.clock.advance(Duration.ofDays(2));

    assertThat(cleanup(AGE_ZERO).deleted()).hasSize(1);
  }

  @Test
  void deletesAFreshUnverifiedFileOnlyWhenToldTo() {
    strays(1);

    assertThat(cleanup(DEFAULTS.with(DELETE_UNVERIFIED, true)).deleted()).hasSize(1);
  }

  @Test
  void keepsAndNamesATaggedVersion() {
    table.tags.put(2L, "tag v2");
    lake.open().compact(DEFAULTS);

    assertThat(cleanup(AGE_ZERO).held()).flatMap(Version::heldBy).containsExactly("tag v2");
    assertThat(table.read(2)).containsExactly("ab", "cd");
  }

  @Test
  void honoursATagThatLandsAfterPlanning() {
    lake.open().compact(DEFAULTS);
    table.beforeExpiry = () -> table.tags.put(2L, "late");

    CleanupReport.Pruned pruned = cleanup(AGE_ZERO);

    assertThat(table.read(2)).containsExactly("ab", "cd");
    assertThat(pruned.expired()).extracting(Version::number).containsExactly(1L, 3L, 4L);
    assertThat(pruned.bytesRemoved()).isEqualTo(3 * 100 + 4);
  }

  @Test
  void honoursARestoreThatLandsDuringASlowCleanup() {
    lake.deletesPerSecond = 1;
    lake.open().compact(DEFAULTS);
    lake.faults
        .on(Operation.DELETE)
        .times(1)
        .first(() -> table.revive(table.root.resolve("appended-3")));

    assertThat(cleanup(AGE_ZERO).deleted()).hasSize(3);
    assertThat(table.read()).containsExactly("abcd", "efgh", "gh");
  }

  @Test
  void reportsExactlyWhatWasDeletedWhenADeleteIsDenied() {
    lake.open().compact(DEFAULTS);
    lake.faults.on(Operation.DELETE).at(file -> file.name().equals("appended-1")).fail();

    CleanupReport report = lake.open().cleanup(AGE_ZERO);

    assertThat(report.histories().get(0).deleted())
        .extracting(file -> file.file().location().name())
        .containsExactly("appended-0", "appended-2", "appended-3");
    assertThat(report.failures().get(0).cause())
        .hasMessageContaining(
            "could not delete 1 unused file (mem://bucket/events/appended-1: injected failure)");
  }

  @Test
  void stopsAskingAStoreThatDeniesEverything() {
    strays(2000);
    lake.faults.on(Operation.DELETE).fail();

    assertThat(lake.open().cleanup(DEFAULTS.with(DELETE_UNVERIFIED, true)).failures()).hasSize(1);
    assertThat(lake.faults.injected()).isEqualTo(256);
  }

  @Test
  void holdsOneRateAcrossTargetsAndRetries() {
    lake.deletesPerSecond = 2;
    strays(10);
    FakeTable other = lake.table("other").append("a");
    lake.disk.put(other.root.resolve("stray"), new byte[1]);
    lake.faults.on(Operation.DELETE).times(4).throttle();

    assertThat(cleanup(DEFAULTS.with(DELETE_UNVERIFIED, true).with(TABLE, "events")).deleted())
        .hasSize(10);
    assertThat(cleanup(DEFAULTS.with(DELETE_UNVERIFIED, true).with(TABLE, "other")).deleted())
        .hasSize(1);

    assertThat(lake.calls.locations(Operation.DELETE)).hasSize(15);
    assertThat(lake.ticker.elapsed()).isBetween(Duration.ofSeconds(7), Duration.ofSeconds(8));
  }

  @Test
  void countsRequestsAgainstAStoredLimit() {
    table.deleteRequestsPerSecond = OptionalLong.of(1);
    strays(300);

    assertThat(cleanup(DEFAULTS.with(DELETE_UNVERIFIED, true)).deleted()).hasSize(300);
    assertThat(lake.ticker.elapsed())
        .isEqualTo(Duration.ofSeconds(lake.calls.calls(Operation.DELETE) - 1))
        .isLessThan(Duration.ofSeconds(5));
  }

  @Test
  void stopsBetweenDeletesAtAnInterrupt() {
    lake.deletesPerSecond = 1;
    strays(10);
    lake.faults.on(Operation.DELETE).after(2).first(Thread.currentThread()::interrupt);

    assertThatThrownBy(() -> cleanup(DEFAULTS.with(DELETE_UNVERIFIED, true)))
        .isInstanceOf(CancellationException.class)
        .hasMessage("the run was cancelled");
    assertThat(lake.calls.locations(Operation.DELETE)).hasSize(3);
  }

  @Test
  void dryRunChangesNothingAndEqualsTheRealRun() {
    lake.open().compact(DEFAULTS);
    lake.calls.reset();

    CleanupReport.Pruned forecast = cleanup(AGE_ZERO.with(DRY_RUN, true));

    assertThat(lake.calls.changes()).isZero();
    assertThat(table.versions()).hasSize(5);
    assertThat(forecast).isEqualTo(cleanup(AGE_ZERO));
  }

  @Test
  void runsTheStoredCleanupOnceAfterTheLastCommitAndKeepsTheVersionItBeganOn() {
    AtomicInteger cleanups = new AtomicInteger();
    table.beforeExpiry = cleanups::incrementAndGet;
    table.storedCleanup = Optional.of(AGE_ZERO);

    CompactionReport report = lake.open().compact(DEFAULTS.with(COMMIT_BATCH_BYTES, 4L));

    assertThat(cleanups).hasValue(1);
    assertThat(report.autoCleanups().get(0).expired()).hasSize(3);
    assertThat(table.versions()).containsExactly(4L, 5L, 6L);
    assertThat(lake.open().compact(DEFAULTS).autoCleanups()).as("without a commit").isEmpty();
  }

  private CleanupReport.Pruned cleanup(Options options) {
    CleanupReport report = lake.open().cleanup(options);
    assertThat(report.failures()).isEmpty();
    return report.histories().get(0);
  }

  private void strays(int count) {
    IntStream.range(0, count)
        .forEach(index -> lake.disk.put(table.root.resolve("stray-" + index), new byte[1]));
  }
}
