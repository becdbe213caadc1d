package com.example.lines;

import static java.time.Clock.systemUTC;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lines.adapter.LinesFormat;
import io.laketender.Laketender;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.storage.Location;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testkit.Operation;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Maintains a table of lines through Laketender, as a user would. */
class LinesMaintenanceTest {
  private static final String TARGET = "memory://bucket/words.lines";

  private final InMemoryStore store = new InMemoryStore();
  private final LinesTable table = new LinesTable(store, Location.parse(TARGET), systemUTC());
  private final Laketender tender =
      Laketender.builder().format(new LinesFormat()).store("memory", store).build();
  private final Options keepNothing = Options.none().withText(CommonOptions.OLDER_THAN, "0");

  @AfterEach
  void close() {
    tender.close();
  }

  @Test
  void inspectsAndOptimizes() {
    table.append(List.of("ash", "beech"));
    table.append(List.of("cedar", "dogwood"));
    table.append(List.of("elm"));
    table.tryDelete(1, 1);
    Maintenance words = tender.open(TARGET);

    InspectionReport before = words.inspect(keepNothing);
    before.requireSuccess();
    assertThat(before.tables().get(0).fragments()).hasSize(3);
    assertThat(before.maintenanceDue()).isTrue();

    OptimizationReport forecast = words.optimize(keepNothing.with(CommonOptions.DRY_RUN, true));
    forecast.requireSuccess();
    assertThat(table.manifests()).hasSize(4);

    OptimizationReport report = words.optimize(keepNothing);
    report.requireSuccess();
    assertThat(report.compaction().fragmentsRemoved()).isEqualTo(3);
    assertThat(report.cleanup().oldVersions()).isEqualTo(4);
    assertThat(report.cleanup().bytesRemoved()).isEqualTo(forecast.cleanup().bytesRemoved());
    assertThat(table.rows()).containsExactly("ash", "beech", "cedar", "elm");
    assertThat(store.list(table.root())).as("one manifest and one data file").hasSize(2);
    assertThat(words.inspect(keepNothing).maintenanceDue()).isFalse();
  }

  @Test
  void takesItsOwnOptionAndKeepsAWeekOfVersions() {
    Stream.of("ash", "beech", "cedar", "elm").forEach(word -> table.append(List.of(word)));

    try (Laketender tender =
        Laketender.builder().format(new LinesFormat()).store("memory", store).build()) {
      Options pairs = Options.none().with(LinesFormat.LINES_PER_FILE, 2);
      tender.open("memory://bucket/words.lines").optimize(pairs).requireSuccess();
    }

    assertThat(table.latest().files()).extracting(DataFile::rows).containsExactly(2, 2);
    assertThat(table.rows()).containsExactly("ash", "beech", "cedar", "elm");
    assertThat(table.manifests().get(0).version()).isEqualTo(1);
  }

  @Test
  void plansAgainWhenAWriterDeletesARowJustBeforeTheCommit() {
    table.append(List.of("ash", "beech"));
    table.append(List.of("cedar"));
    FaultyStore raced = new FaultyStore(store);
    raced.on(Operation.PUT_IF_ABSENT).times(1).first(() -> table.tryDelete(0, 0));

    try (Laketender beside =
        Laketender.builder().format(new LinesFormat()).store("memory", raced).build()) {
      beside.open(TARGET).optimize(keepNothing).requireSuccess();
    }

    assertThat(table.rows()).containsExactly("beech", "cedar");
    assertThat(store.list(table.root())).as("one manifest and one data file").hasSize(2);
  }

  @Test
  void freesAFileWhoseRowsAreAllDeleted() {
    table.append(List.of("ash"));
    table.tryDelete(0, 0);

    tender.open(TARGET).optimize(keepNothing).requireSuccess();

    assertThat(table.latest().files()).extracting(DataFile::bytes).containsExactly(0L);
    assertThat(tender.open(TARGET).inspect(keepNothing).maintenanceDue()).isFalse();
  }
}
