package io.laketender.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.laketender.core.option.Options;
import io.laketender.core.report.Failure;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.StorageSplit;
import io.laketender.core.report.VerificationReport;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.fake.FakeTable;
import io.laketender.testkit.Operation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InspectionTest {
  @RegisterExtension final FakeLake lake = new FakeLake();
  private final FakeTable table = lake.table("events");

  @Test
  void splitsEveryStoredByteByWhatHoldsIt() {
    table.append("a").drop(0); // Versions 1 and 2.
    table.append("bb").drop(1);
    table.tags.put(3L, "tag old");
    lake.clock.advance(Duration.ofDays(8));
    table.append("cccc").drop(2); // Versions 5 and 6.
    table.append("dddddddd");
    lake.disk.put(table.root.resolve("stray"), new byte[16]);

    InspectionReport.Storage storage = lake.open().inspect().histories().get(0);

    assertThat(storage.split())
        .isEqualTo(new StorageSplit("events", 108, 304, Map.of("tag old", 102L), 201, 16));
    assertThat(storage.split().total()).isEqualTo(7 * 100 + 31);
    assertThat(storage.recentVersions()).hasSize(7);
    assertThat(storage.replacedFilesExpire())
        .contains(lake.clock.instant().plus(Duration.ofDays(7)));
  }

  @Test
  void forecastsFromMetadataAloneAndIsContentAfterTheRun() {
    table.append("ab", "cd");

    InspectionReport before = lake.open().inspect();

    assertThat(lake.calls.changes() + lake.calls.calls(Operation.READ)).isZero();
    assertThat(before.maintenanceDue()).isTrue();
    assertThat(before.extraBytes()).isEqualTo(4);
    assertThat(before.tables())
        .extracting(InspectionReport.Table::format, InspectionReport.Table::versions)
        .containsExactly(tuple("fake", 2));
    lake.open().optimize(Options.none());
    assertThat(lake.open().inspect().maintenanceDue()).isFalse();
  }

  @Test
  void countsFragmentsBySizeWithoutGaps() {
    table.append("a".repeat(4096), "b".repeat(5000), "c".repeat(70_000));

    assertThat(lake.open().inspect().tables().get(0).histogram())
        .containsExactly(
            new InspectionReport.SizeBucket(4 << 10, 16 << 10, 2, 9096),
            new InspectionReport.SizeBucket(16 << 10, 64 << 10, 0, 0),
            new InspectionReport.SizeBucket(64 << 10, 256 << 10, 1, 70_000));
  }

  @Test
  void verifyNamesEveryFileThatIsMissingCutShortOrUnsound() {
    table.append("ab", "cd", "ef", "gh").drop(0);
    assertThat(lake.open().verify(Options.none()).failures()).isEmpty();
    lake.disk.delete(List.of(table.root.resolve("appended-0")));
    lake.disk.put(table.root.resolve("appended-1"), new byte[1]);
    lake.disk.put(table.root.resolve("appended-2"), new byte[2]);

    VerificationReport report = lake.open().verify(Options.none());

    assertThat(report.histories())
        .containsExactly(new VerificationReport.Checked("events", 4, 3, 2));
    assertThat(report.failures())
        .extracting(Failure::cause)
        .satisfiesExactly(
            missing ->
                assertThat(missing).hasMessageContaining("appended-0 is damaged: it is missing"),
            cut ->
                assertThat(cut)
                    .hasMessageContaining("appended-1 is damaged: it has 1 bytes instead of 2"),
            unsound ->
                assertThat(unsound)
                    .hasMessageContaining("appended-2 is damaged: a row is no letter"));
  }
}
