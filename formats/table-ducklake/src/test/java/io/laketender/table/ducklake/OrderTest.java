package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.option.Options;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.ExtensionClient;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sorting, clustering and dropped columns. */
class OrderTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "merge_small_appends, sort_by=id desc",
    "flush_deletes_updates, sort_by=id desc",
    "rewrite_partitioned, sort_by=id",
    "merge_sorted, strategy=full",
    "merge_all_types, sort_by=id desc"
  })
  void everySnapshotReadsAsBeforeAndASecondRunDoesNothing(String fixture, String order) {
    try (TestLake lake = LakeCase.named(fixture).load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      History before = LakeReader.history(lake);
      Options options = options(order, "check_rows", "target_file_size=2kB");

      OptimizationReport report = tender.maintenance().optimize(options);

      report.requireSuccess();
      assertThat(report.compaction().fragmentsAdded()).isPositive();
      assertThat(LakeReader.history(lake).limitedTo(before).rows()).isEqualTo(before.rows());
      assertThat(tender.maintenance().plan(options).tasks()).isEmpty();
      tender.maintenance().verify(options("full")).requireSuccess();
    }
  }

  @Test
  void aBadKeyIsRefusedByNameBeforeAnythingIsWritten() {
    try (TestLake lake =
            LakeCase.named("flush_deletes_updates").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      List<String> files = lake.files();

      assertThatThrownBy(() -> tender.maintenance().optimize(options("cluster_by=id,nosuch")))
          .hasMessageContaining("has no column 'nosuch'");
      assertThatThrownBy(
              () ->
                  tender
                      .maintenance()
                      .updateConfig(
                          Map.of("laketender.sort_by", "nosuch"), Set.of(), options("table=t")))
          .hasMessageContaining("nosuch");

      assertThat(lake.files()).isEqualTo(files);
      assertThat(tender.maintenance().config().entries())
          .noneMatch(entry -> entry.key().contains("sort_by"));
    }
  }

  @Test
  void clustersTheFilesThatDuckDbWrote() {
    try (TestLake lake = LakeCase.named("merge_row_groups").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      History before = LakeReader.history(lake);
      String keys =
          String.join(
              ",",
              lake
                  .query("SELECT column_name FROM ducklake_column ORDER BY column_order LIMIT 2")
                  .stream()
                  .map(row -> row.get(0))
                  .toList());
      long bytes =
          Long.parseLong(
              lake.query("SELECT sum(file_size_bytes) FROM ducklake_data_file").get(0).get(0));

      CompactionReport report =
          tender
              .maintenance()
              .compact(
                  options("cluster_by=" + keys, "check_rows", "target_file_size=" + bytes / 3));

      report.requireSuccess();
      assertThat(report.fragmentsAdded()).isGreaterThan(1);
      assertThat(LakeReader.history(lake).limitedTo(before)).isEqualTo(before);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'cluster_by=x,y', ENCRYPTED false, 8",
    "sort_by=y desc, ENCRYPTED true, 1",
    "strategy=full, ENCRYPTED false, 1"
  })
  @EnabledIf(value = RealExtensionTest.AVAILABLE, disabledReason = RealExtensionTest.ABSENT)
  void theExtensionSkipsMostFiles(String order, String encryption, int mostFiles) {
    try (TestLake lake = TestLake.onPostgres(directory);
        ExtensionClient client = new ExtensionClient().attach(lake, encryption)) {
      client.execute(
          "CREATE TABLE t (id BIGINT, x DOUBLE, y VARCHAR); ALTER TABLE t SET SORTED BY (y)");
      for (int file = 0; file < 32; file++) {
        client.execute(
            "INSERT INTO t SELECT range, exp(hash(range) %% 30000 / 1000), md5(range::VARCHAR) FROM range(%d, %d)"
                .formatted(file * 4000, file * 4000 + 4000));
      }
      client.execute("DELETE FROM t WHERE id % 100 = 0");
      List<String> queries =
          List.of(
              "SELECT sum(hash(rowid, snapshot_id, t)) FROM t",
              "SELECT sum(hash(rowid, t)) FROM t AT (VERSION => 9)",
              "SELECT sum(hash(c)) FROM lake.table_changes('t', 4, 35) c");
      List<List<String>> before = queries.stream().map(client::lines).toList();
      long bytes =
          Long.parseLong(
              lake.query("SELECT avg(file_size_bytes)::BIGINT FROM ducklake_data_file")
                  .get(0)
                  .get(0));
      try (Tender tender = Tender.on(lake)) {
        Options options = options(order, "target_file_size=" + bytes);

        tender.maintenance().compact(options).requireSuccess();

        assertThat(queries.stream().map(client::lines)).isEqualTo(before);
        assertThat(client.lines("FROM ducklake_list_files('lake', 't')"))
            .hasSizeGreaterThanOrEqualTo(32);
        for (String filter :
            mostFiles == 1
                ? List.of("y = md5('77')")
                : List.of("y = md5('77')", "x = 1234.5", "x = 1e10", "y = md5('5')")) {
          String plan = String.join("", client.lines("EXPLAIN ANALYZE FROM t WHERE " + filter));
          assertThat(Integer.parseInt(plan.replaceAll("(?s).*Total Files Read: (\\d+).*", "$1")))
              .as(filter)
              .isBetween(1, mostFiles);
        }
        assertThat(tender.maintenance().inspect(options).tables().get(0).keys())
            .isNotEmpty()
            .allMatch(key -> key.most() <= mostFiles);
        assertThat(tender.maintenance().plan(options).tasks()).isEmpty();
        client.execute("INSERT INTO t SELECT range, range, md5(range::VARCHAR) FROM range(100)");
        assertThat(tender.maintenance().compact(options).fragmentsRemoved()).isOne();
      }
    }
  }

  @Test
  void aDroppedColumnCountsAsDeadBytes() {
    try (TestLake lake = LakeCase.named("merge_row_groups").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      tender.maintenance().compact().requireSuccess();
      lake.execute(
          "UPDATE ducklake_column SET end_snapshot = (SELECT max(snapshot_id) FROM"
              + " ducklake_snapshot) WHERE column_id > 1");
      History before = LakeReader.history(lake);
      assertThat(tender.maintenance().inspect().tables().get(0).fragments())
          .allMatch(file -> file.droppedBytes() > 0);

      assertThat(
              tender
                  .maintenance()
                  .compact(options("delete_threshold=0.01", "check_rows"))
                  .fragmentsRemoved())
          .isPositive();

      assertThat(tender.maintenance().inspect().tables().get(0).fragments())
          .allMatch(file -> file.droppedBytes() == 0);
      assertThat(LakeReader.history(lake).limitedTo(before).rows()).isEqualTo(before.rows());
    }
  }
}
