package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.onlyMessage;
import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.StatisticsAudit;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A default {@code optimize} leaves few files and no work, and every snapshot as it was. */
class SmallFilesTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRES"})
  void filesWithDeletesAreMerged(CatalogKind kind) {
    try (Client client = Client.onNewLake(kind, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertFiles(table, 3);
      List<Long> files = client.currentFiles(table);
      client.deleteByFile(table, files.get(0), 2).commit();
      client.deleteInlined(table, files.get(0), 5).commit();
      client.deleteInlined(table, files.get(2), 9).commit();
      History before = LakeReader.history(client.lake());

      tender.maintenance().optimize(options("check_rows")).requireSuccess();

      assertThat(client.currentFiles(table)).hasSize(1);
      assertThat(LakeReader.history(client.lake()).limitedTo(before)).isEqualTo(before);
      assertThat(client.ids(table)).hasSize(26);
      assertThat(StatisticsAudit.faults(client.lake())).isEmpty();
      assertThat(tender.maintenance().plan(Options.none()).tasks()).isEmpty();
    }
  }

  @Test
  void theTieredStrategyLeavesOnlyFilesThatAreCostlyToMerge() {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertFile(table, 2000).commit();
      client.insertFile(table, 10).commit();

      assertThat(tender.maintenance().plan(options("strategy=tiered")).tasks()).hasSize(1);
      assertThat(
              tender
                  .maintenance()
                  .plan(options("strategy=tiered", "target_file_size=100kB"))
                  .tasks())
          .isEmpty();
    }
  }

  @Test
  void filesOfTwoSchemasAreMergedOnceNoSnapshotHasTheOlder() {
    try (TestLake lake =
            LakeCase.named("merge_schema_evolution").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      String liveFiles = "SELECT data_file_id FROM ducklake_data_file WHERE end_snapshot IS NULL";
      tender.maintenance().optimize(options("older_than=0")).requireSuccess();
      assertThat(lake.query(liveFiles)).hasSizeGreaterThan(1);
      History before = LakeReader.history(lake);

      tender.maintenance().optimize(options("check_rows")).requireSuccess();

      assertThat(lake.query(liveFiles)).hasSize(1);
      assertThat(LakeReader.history(lake).limitedTo(before)).isEqualTo(before);
      assertThat(
              lake.query(
                  "SELECT 1 FROM ducklake_data_file WHERE begin_snapshot < (SELECT"
                      + " max(begin_snapshot) FROM ducklake_column)"))
          .isEmpty();
    }
  }

  @Test
  void whatARewriteCutAtTheTargetSizeIsNotMergedAgain() {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertFile(table, 20_000).commit();
      client.deleteByFile(table, client.currentFiles(table).get(0), 5000).commit();
      Options options = options("target_file_size=30kB", "delete_threshold=0.1");

      tender.maintenance().optimize(options).requireSuccess();

      assertThat(client.currentFiles(table)).hasSizeGreaterThan(2);
      assertThat(tender.maintenance().plan(options).tasks()).isEmpty();
    }
  }

  @Test
  void twoDeleteFilesOfOneDataFileAreReportedAndUnited() {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertFiles(table, 1);
      long file = client.currentFiles(table).get(0);
      client.deleteByFile(table, file, 2).commit();
      client.deleteByFile(table, file, 7).commit();
      assertThat(onlyMessage(tender.maintenance().verify().failures()))
          .contains("2 current delete files", "run optimize");

      tender.maintenance().optimize().requireSuccess();

      succeeded(tender.maintenance().verify(options("full")).failures());
      assertThat(client.ids(table)).containsExactly(7L, 8L, 9L);
    }
  }
}
