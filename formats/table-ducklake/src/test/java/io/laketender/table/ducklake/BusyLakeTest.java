package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.rows;
import static io.laketender.table.ducklake.Tender.succeeded;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.CompactionReport;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.StatisticsAudit;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Long histories, and writers that do not wait. */
class BusyLakeTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRES"})
  void mergesLandBesideAWriterThatNeverPauses(CatalogKind kind) {
    try (Client client = Client.onNewLake(kind, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      AtomicBoolean stop = new AtomicBoolean();
      CompletableFuture<Long> written =
          CompletableFuture.supplyAsync(
              () -> {
                long rows = 0;
                for (; !stop.get(); rows++) {
                  assertThat(client.insertFile(table, 1).commit()).isTrue();
                }
                return rows;
              });
      try {
        for (int merges = 0; merges < 200 && !written.isDone(); ) {
          merges += rows(tender.lake().mergeAdjacentFiles(options("table=events"))).size();
        }
      } finally {
        stop.set(true);
      }
      long count = written.join();

      assertThat(client.number("SELECT count(*) FROM ducklake_snapshot"))
          .isEqualTo(client.latestSnapshot() + 1);
      assertThat(
              client.numbers(
                  "SELECT data_file_id FROM ducklake_data_file UNION ALL SELECT data_file_id FROM"
                      + " ducklake_files_scheduled_for_deletion"))
          .doesNotHaveDuplicates();
      succeeded(
          tender.maintenance().cleanup(options("retain_versions=1", "cleanup_all")).failures());
      assertThat(
              LakeReader.history(client.lake())
                  .rows()
                  .get(new History.View(client.latestSnapshot(), table))
                  .count())
          .isEqualTo(count);
      assertThat(StatisticsAudit.faults(client.lake())).isEmpty();
    }
  }

  @Test
  void runsOnSeparatePartitionsBothLand() {
    LakeCase lakeCase = LakeCase.named("merge_partition_time");
    try (TestLake lake = lakeCase.load(CatalogKind.POSTGRES, directory);
        Tender one = Tender.on(lake);
        Tender other = Tender.on(lake)) {
      List<String> months =
          lake
              .query(
                  "SELECT DISTINCT partition_value FROM ducklake_file_partition_value WHERE"
                      + " table_id = 1 AND partition_key_index = 1")
              .stream()
              .map(row -> "partition=month=" + row.get(0))
              .toList();
      List<RewriteResult> first = one.prepare("table=t", months.get(0));
      List<RewriteResult> second = other.prepare("table=t", months.get(1));

      CompletableFuture<CompactionReport> racing =
          CompletableFuture.supplyAsync(() -> one.maintenance().commit(first, Options.none()));
      assertThat(other.maintenance().commit(second, Options.none()).tables().get(0).rewrites())
          .hasSameSizeAs(second);
      assertThat(racing.join().tables().get(0).rewrites()).hasSameSizeAs(first);
      assertThat(LakeReader.history(lake).limitedTo(lakeCase.before()))
          .isEqualTo(lakeCase.before());
    }
  }

  @Test
  void aHundredThousandSnapshotsExpireInShortTransactions() {
    try (Client client = Client.onNewLake(CatalogKind.POSTGRES, directory)) {
      TestLake lake = client.lake();
      lake.execute(
          """
          INSERT INTO ducklake_snapshot SELECT s.snapshot_id + n, snapshot_time, schema_version, next_catalog_id, next_file_id
          FROM (SELECT * FROM ducklake_snapshot ORDER BY 1 DESC LIMIT 1) s, generate_series(1, 100000) n
          """);
      long latest = client.latestSnapshot();
      List<Long> remaining = new ArrayList<>(List.of(latest + 1));
      Interposed catalog =
          new Interposed(
              lake,
              real -> {
                real.commit();
                remaining.add(client.number("SELECT count(*) FROM ducklake_snapshot"));
              });

      try (Tender tender = new Tender(Interposed.TARGET, catalog.builder())) {
        assertThat(rows(tender.lake().expireSnapshots(options("retain_versions=1"))))
            .hasSize((int) latest);
      }

      assertThat(
              IntStream.range(1, remaining.size())
                  .mapToLong(commit -> remaining.get(commit - 1) - remaining.get(commit))
                  .max())
          .hasValue(5_000);
      assertThat(client.numbers("SELECT snapshot_id FROM ducklake_snapshot"))
          .containsExactly(latest);
    }
  }

  @Test
  void theCatalogReturnsToItsSizeAfterTablesComeAndGo() {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      succeeded(tender.lake().checkpoint(options("retain_versions=1", "cleanup_all")).failures());
      Map<String, Long> sizes = sizes(client);
      List<String> files = client.lake().files();
      for (int round = 0; round < 200; round++) {
        long table = client.createTable("scratch");
        (round % 20 == 0 ? client.insertFile(table, 1) : client.insertInlined(table, 1)).commit();
        client
            .lake()
            .execute(
                "INSERT INTO ducklake_metadata VALUES ('auto_compact', 'true', 'table', "
                    + table
                    + ")");
        client.dropTable(table);
      }

      succeeded(tender.lake().checkpoint(options("retain_versions=1", "cleanup_all")).failures());

      assertThat(sizes(client)).isEqualTo(sizes);
      assertThat(client.lake().files()).isEqualTo(files);
    }
  }

  private static Map<String, Long> sizes(Client client) {
    return client.lake().query("SELECT name FROM sqlite_master WHERE type = 'table'").stream()
        .collect(
            toMap(row -> row.get(0), row -> client.number("SELECT count(*) FROM " + row.get(0))));
  }
}
