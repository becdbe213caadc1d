package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.rows;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.option.Options;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Catalogs that time out, that make a commit start again, or that were migrated. */
class CatalogTrapsTest {
  private static final int SQLITE_BUSY = 5;
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(1);

  @TempDir Path directory;

  @Test
  void aRewriteMayTakeLongerThanPostgresLetsASessionIdle() {
    LakeCase lakeCase = LakeCase.named("merge_small_appends");
    try (TestLake lake = lakeCase.load(CatalogKind.POSTGRES, directory)) {
      String alter = "ALTER DATABASE " + lake.query("SELECT current_database()").get(0).get(0);
      for (String timeout : List.of("idle_in_transaction_session", "idle_session")) {
        lake.execute("%s SET %s_timeout = %d".formatted(alter, timeout, IDLE_TIMEOUT.toMillis()));
      }
      FaultyStore disk = new FaultyStore(new LocalStore(false));
      disk.on(Operation.FINISH).first(() -> awaitTheEndOfAnIdleTransaction(lake));

      try (Tender tender = Tender.on(lake, disk)) {
        assertThat(rows(tender.lake().mergeAdjacentFiles(Options.none()))).hasSize(1);
      }

      assertThat(disk.injected()).isOne();
      lake.execute(alter + " RESET ALL");
      FixtureCasesTest.assertHistoryKept(lakeCase, LakeReader.history(lake));
    }
  }

  @Test
  void aFlushThatHasToTryAgainLeavesNoDeleteInTwoPlaces() {
    LakeCase lakeCase = LakeCase.named("flush_file_deletes");
    try (TestLake lake = lakeCase.load(CatalogKind.SQLITE, directory)) {
      AtomicInteger commits = new AtomicInteger();
      Interposed catalog =
          new Interposed(
              lake,
              real -> {
                if (commits.incrementAndGet() == 1) {
                  throw new SQLException("database is locked", "", SQLITE_BUSY);
                }
                real.commit();
              });

      try (Tender tender = new Tender(Interposed.TARGET, catalog.builder())) {
        succeeded(tender.lake().flushInlinedData(Options.none()).failures());
      }

      assertThat(commits).hasValueGreaterThan(1);
      assertThat(lake.query("SELECT * FROM ducklake_inlined_delete_1")).isEmpty();
      FixtureCasesTest.assertHistoryKept(lakeCase, LakeReader.history(lake));
    }
  }

  @Test
  void aMigratedLakeWhoseTablesHaveNoFolderStaysWhole() {
    LakeCase lakeCase = LakeCase.named("merge_small_appends");
    try (TestLake lake = lakeCase.load(CatalogKind.SQLITE, directory)) {
      lake.execute(
          """
          UPDATE ducklake_metadata SET value = value || 'main/t/' WHERE key = 'data_path';
          UPDATE ducklake_schema SET path = '';
          UPDATE ducklake_table SET path = ''
          """);

      try (Tender tender = Tender.on(lake)) {
        tender.maintenance().optimize(options("cleanup_all", "delete_unverified")).requireSuccess();
      }

      assertThat(lake.files()).singleElement().asString().startsWith("data/main/t/ducklake-");
      FixtureCasesTest.assertHistoryKept(lakeCase, LakeReader.history(lake));
    }
  }

  /** By then the server has also ended any session that was idle before this one began. */
  private static void awaitTheEndOfAnIdleTransaction(TestLake lake) {
    assertThatThrownBy(
            () -> {
              try (Connection idle = lake.connect();
                  Statement statement = idle.createStatement()) {
                statement.execute("BEGIN");
                Thread.sleep(IDLE_TIMEOUT.multipliedBy(2).toMillis());
                statement.execute("COMMIT");
              }
            })
        .isInstanceOf(SQLException.class);
  }
}
