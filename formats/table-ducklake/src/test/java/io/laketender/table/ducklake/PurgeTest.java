package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.option.Options;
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
import org.junit.jupiter.params.provider.ValueSource;

class PurgeTest {
  private static final Options AT_ONCE = options("grace=0", "claim_data_path", "delete_unverified");

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "flush_deletes_updates",
        "flush_after_full_delete",
        "rewrite_inlined_deletes",
        "rewrite_partitioned",
        "rewrite_schema_evolution",
        "rewrite_deletion_vectors"
      })
  void leavesTheLiveRowsAndNothingElse(String fixture) {
    try (TestLake lake = LakeCase.named(fixture).load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      History before = LakeReader.history(lake);
      assertThat(tender.maintenance().purge(options("dry_run")).work().cleanup().oldVersions())
          .isPositive();
      assertThat(LakeReader.history(lake)).isEqualTo(before);

      tender.maintenance().purge(AT_ONCE).requireSuccess();

      History after = LakeReader.history(lake);
      assertThat(FixtureCasesTest.newestValues(after))
          .isEqualTo(FixtureCasesTest.newestValues(before));
      assertThat(after.limitedTo(before).rows()).isEmpty();
      assertThat(
              lake.query(
                  "SELECT 1 FROM ducklake_delete_file UNION ALL SELECT 1 FROM ducklake_data_file"
                      + " WHERE end_snapshot IS NOT NULL"))
          .isEmpty();
      assertThat(lake.files())
          .filteredOn(file -> file.matches(".*\\.(parquet|puffin)"))
          .hasSameSizeAs(lake.query("SELECT 1 FROM ducklake_data_file"));
    }
  }

  @Test
  void narrowsABoundThatWasADeletedValueButNotPastAnInlinedOne() {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertFile(table, 10).commit();
      client.insertInlined(table, 2).commit();
      client
          .lake()
          .execute(
              "DELETE FROM ducklake_table_column_stats; INSERT INTO ducklake_table_column_stats (table_id, column_id, min_value, max_value) VALUES (%d, 1, '-5', '99')"
                  .formatted(table));
      // A paused table is not flushed, so its inlined rows stay where they are.
      tender
          .maintenance()
          .updateConfig(Map.of("laketender.paused", "true"), Set.of(), options("table=events"));
      client
          .lake()
          .execute(
              "INSERT INTO ducklake_file_column_stats (data_file_id, table_id, column_id,"
                  + " value_count, null_count, min_value, max_value) SELECT data_file_id, table_id,"
                  + " 1, 10, 0, '0', '9' FROM ducklake_data_file");

      tender.maintenance().purge(AT_ONCE).requireSuccess();

      assertThat(
              client.lake().query("SELECT min_value, max_value FROM ducklake_table_column_stats"))
          .containsExactly(List.of("0", "11"));
    }
  }

  @ParameterizedTest
  @CsvSource({"laketender.paused=true, paused", "laketender.min_retention=36500d, min_retention"})
  void namesWhatStillHoldsADeletedRow(String setting, String cause) {
    try (TestLake lake = LakeCase.named("rewrite_partitioned").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      tender
          .maintenance()
          .updateConfig(
              Map.of(setting.split("=")[0], setting.split("=")[1]), Set.of(), options("table=t"));

      assertThat(Tender.onlyMessage(tender.maintenance().purge(AT_ONCE).failures()))
          .contains("not purged in full", cause);
    }
  }

  @Test
  @EnabledIf(value = RealExtensionTest.AVAILABLE, disabledReason = RealExtensionTest.ABSENT)
  void historyStaysForAnOpenTransactionAndAnAttachedClientGoesOn() {
    try (TestLake lake = TestLake.onPostgres(directory);
        ExtensionClient client = new ExtensionClient().attach(lake);
        ExtensionClient stale = new ExtensionClient().attach(lake)) {
      client.execute(
          "CREATE TABLE t AS SELECT range id, {'email': 'u' || range} who FROM range(100); ALTER"
              + " TABLE t ADD tag VARCHAR; INSERT INTO t VALUES (500, {'email': 'zzgone'},"
              + " 'zzgone'), (100, {'email': 'a'}, 'b'); DELETE FROM t WHERE id IN (0, 500)");
      stale.execute("BEGIN; DELETE FROM t WHERE id BETWEEN 10 AND 40");
      try (Tender tender = Tender.on(lake)) {
        assertThat(Tender.onlyMessage(tender.maintenance().purge(AT_ONCE).failures()))
            .contains("transaction from before the purge");
        assertThatThrownBy(() -> stale.execute("COMMIT")).hasMessageContaining("onflict");
        tender.maintenance().purge(options("grace=0")).requireSuccess();
      }
      client.execute("INSERT INTO t VALUES (101, {'email': 'c'}, 'c')");
      assertThat(client.lines("SELECT count(*), min(id), max(id), max(tag) FROM t"))
          .containsExactly("101|1|101|c");
      assertThat(client.lines("SELECT id FROM t WHERE tag = 'b' OR who.email = 'u99' ORDER BY 1"))
          .containsExactly("99", "100");
      assertThat(lake.query("SELECT max_value FROM ducklake_table_column_stats").toString())
          .doesNotContain("zzgone", "500");
    }
  }
}
