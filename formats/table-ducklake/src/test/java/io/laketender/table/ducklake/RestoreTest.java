package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.option.Options;
import io.laketender.core.report.HistoryReport;
import io.laketender.core.report.RestoreReport;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.ExtensionClient;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.RowSet;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestoreTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "flush_deletes_updates",
        "merge_small_appends",
        "rewrite_partitioned",
        "rewrite_threshold_half"
      })
  void everySnapshotComesBackAfterMaintenanceAndNoneChanges(String fixture) {
    try (TestLake lake = LakeCase.named(fixture).load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      History before = LakeReader.history(lake);
      History.View last = Collections.max(before.rows().keySet());
      tender.maintenance().optimize(options("delete_threshold=0.3")).requireSuccess();

      for (History.View view :
          before.rows().keySet().stream()
              .filter(view -> view.snapshotId() % 2 == last.snapshotId() % 2)
              .toList()) {
        RestoreReport report = tender.maintenance().restore(view.snapshotId(), options("table=t"));

        Map<History.View, RowSet> rows = LakeReader.history(lake).rows();
        assertThat(withoutDates(rows.get(Collections.max(rows.keySet()))))
            .as("%s", view)
            .isEqualTo(withoutDates(before.rows().get(view)));
        assertThat(report.rowsAfter()).isEqualTo(before.rows().get(view).count());
      }

      History after = LakeReader.history(lake);
      assertThat(after.limitedTo(before).rows()).isEqualTo(before.rows());
      assertThat(tender.maintenance().history(Options.none()).histories().get(0).versions())
          .filteredOn(
              entry -> after.rows().containsKey(new History.View(entry.version(), last.tableId())))
          .isNotEmpty()
          .allMatch(
              entry ->
                  entry.rows()
                      == after
                          .rows()
                          .get(new History.View(entry.version(), last.tableId()))
                          .count());
      succeeded(tender.maintenance().verify(options("full")).failures());
    }
  }

  @Test
  void aDryRunAndARefusalChangeNothing() {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertFile(table, 10).commit();
      long past = Collections.max(LakeReader.history(client.lake()).rows().keySet()).snapshotId();
      client.insertInlined(table, 3).commit();
      History before = LakeReader.history(client.lake());

      RestoreReport report = tender.maintenance().restore(past, options("table=events", "dry_run"));
      assertThatThrownBy(() -> tender.maintenance().restore(0, options("table=events")))
          .hasMessageContaining("did not exist");
      assertThatThrownBy(() -> tender.maintenance().restore(99, options("table=events")))
          .hasMessageContaining("no snapshot 99");

      assertThat(List.of(report.rowsBefore(), report.rowsAfter())).containsExactly(13L, 10L);
      assertThat(LakeReader.history(client.lake())).isEqualTo(before);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0, ENCRYPTED false",
    "1, ENCRYPTED true",
    "2, ENCRYPTED false",
    "3, ENCRYPTED false"
  })
  @EnabledIf(value = RealExtensionTest.AVAILABLE, disabledReason = RealExtensionTest.ABSENT)
  void anAttachedExtensionReadsWhatWasRestoredAndGoesOnWriting(long seed, String encryption) {
    Random random = new Random(seed);
    RandomStatements statements = new RandomStatements(random).withoutMacros();
    try (TestLake lake = TestLake.onPostgres(directory);
        ExtensionClient client = new ExtensionClient().attach(lake, encryption)) {
      client.execute(statements.first());
      String rows = "SELECT rowid, CAST(t AS VARCHAR) FROM t %s ORDER BY ALL";
      String columns = "SELECT column_name, column_type FROM (DESCRIBE FROM t %s)";
      try (Tender tender = Tender.on(lake)) {
        for (int round = 0; round < 8; round++) {
          client.execute(statements.next(5));
          if (random.nextBoolean()) {
            tender
                .maintenance()
                .optimize(options("delete_threshold=0.4", "delete_older_than=0"))
                .requireSuccess();
          }
          List<HistoryReport.Entry> log =
              tender.maintenance().history(Options.none()).histories().get(0).versions();
          HistoryReport.Entry past = log.get(Math.max(2, log.size() - 2 - random.nextInt(6)));
          String then = "AT (VERSION => %d)".formatted(past.version());
          List<String> wanted = client.lines(rows.formatted(then));
          assertThat(wanted).as("%s", statements).hasSize((int) past.rows());

          if (client.lines(columns.formatted(then)).equals(client.lines(columns.formatted("")))) {
            tender.maintenance().restore(past.version(), options("table=t"));
            assertThat(client.lines(rows.formatted(""))).as("%s", statements).isEqualTo(wanted);
            assertThat(client.lines("SELECT count(*), min(id), max(n) FROM t"))
                .isEqualTo(client.lines("SELECT count(id + 0), min(id + 0), max(n + 0) FROM t"));
          } else {
            assertThatThrownBy(
                    () -> tender.maintenance().restore(past.version(), options("table=t")))
                .hasMessageContaining("columns of main.t have changed");
          }
        }
        List<String> latest = client.lines(rows.formatted(""));
        succeeded(tender.lake().checkpoint(options("older_than=0", "cleanup_all")).failures());
        assertThat(client.lines(rows.formatted(""))).isEqualTo(latest);
      }
    }
  }

  /** A restored row keeps its id, but is of the snapshot that restored it. */
  private static List<Object> withoutDates(RowSet rows) {
    return List.of(
        rows.count(),
        rows.lines().stream().map(line -> line.replaceFirst("\\|\\d+", "")).sorted().toList());
  }
}
