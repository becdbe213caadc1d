package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static io.laketender.cli.Run.laketenderWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.laketender.core.storage.Location;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.ExtensionClient;
import io.laketender.testsupport.ducklake.ExtensionJudge;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LakeBackupTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "flush_deletes_updates,POSTGRES",
    "flush_schema_evolution,SQLITE",
    "added_files_hive_rewrite,DUCKDB"
  })
  void everySnapshotReadsTheSameWithoutTheSource(String name, CatalogKind kind) throws IOException {
    try (TestLake lake = load(name, kind)) {
      History before = LakeCase.named(name).before();
      laketender("backup", lake.target(), copy().root(), "--all-versions").succeeds();
      List<Path> removed = Damage.removeAThird(lake.dataPath(), lake.root().resolve("external"));
      laketender("repair", lake.target(), "--from", copy().root()).succeeds();
      assertThat(removed).allMatch(Files::exists);

      Damage.hide(lake.root());

      assertThat(LakeReader.history(copy())).isEqualTo(before);
      assertThat(
              Files.readString(
                  copy().root().resolve("catalog.ducklake"), StandardCharsets.ISO_8859_1))
          .doesNotContain(lake.root().toString());
    }
  }

  /** A DuckDB file has one writing process, which gets its turn while the files are copied. */
  @ParameterizedTest
  @EnumSource(names = {"DUCKDB", "POSTGRES"})
  void besideALiveWriterItReadsWholeAndRepairsItsSource(CatalogKind kind) throws IOException {
    assumeTrue(ExtensionClient.isAvailable());
    Path root = Files.createDirectory(folder.resolve("lake"));
    try (TestLake lake =
            kind == CatalogKind.POSTGRES ? TestLake.onPostgres(root) : TestLake.onDuckDb(root);
        ExtensionJudge writer = new ExtensionJudge(lake);
        ExtensionJudge reader = new ExtensionJudge(copy())) {
      writer.execute(
          "CREATE TABLE t AS SELECT range AS id, 'é' || range AS text, [range, 1] AS list, {'n':"
              + " 'a, b'} AS nested, now() AS moment, '\\xFF'::BLOB AS bytes, 1 / (range + 3) AS"
              + " third FROM range(100)");
      AtomicInteger round = new AtomicInteger();
      Runnable write =
          () ->
              writer.execute(
                  """
                  BEGIN; INSERT INTO t (id, text) SELECT 1000 * %1$d + range, 'file' FROM range(50);
                  UPDATE t SET text = 'inlined é' WHERE id = 7 * %1$d + 6;
                  DELETE FROM t WHERE id < 100 AND id %% 7 = %1$d; COMMIT
                  """
                      .formatted(round.incrementAndGet()));
      write.run();
      FaultyStore disk = new FaultyStore(new LocalStore());
      disk.on(Operation.FINISH).times(1).first(write);
      CompletableFuture<?> meanwhile =
          kind == CatalogKind.POSTGRES
              ? CompletableFuture.runAsync(() -> appendOften(lake))
              : CompletableFuture.completedFuture(0);

      Run run =
          laketenderWith(
                  builder -> builder.store(Location.LOCAL_SCHEME, disk),
                  "backup",
                  lake.target(),
                  copy().root(),
                  "--json",
                  "--num-threads=1")
              .succeeds();
      meanwhile.join();

      assertThat(disk.injected()).isOne();
      History taken = reader.history();
      assertThat(taken.rows().keySet())
          .map(History.View::snapshotId)
          .containsOnly(run.number("/histories/0/version"));
      History whole = writer.history();
      assertThat(whole.rows()).containsAllEntriesOf(taken.rows());

      laketender("backup", lake.target(), copy().root(), "--all-versions").succeeds();
      Damage.removeAThird(lake.dataPath());
      laketender("verify", lake.target()).exitsWith(1);
      laketender("repair", lake.target(), "--from", copy().root()).succeeds();
      assertThat(writer.history()).isEqualTo(whole).isEqualTo(reader.history());
      assertThat(reader.wrongWrites()).isEmpty();
    }
  }

  @Test
  void laterRunsAddToTheBackupAndItsCleanupNeverReachesTheSource() {
    try (TestLake lake = load("added_files_merge", CatalogKind.SQLITE)) {
      long first =
          laketender("backup", lake.target(), copy().root(), "--json")
              .succeeds()
              .number("/histories/0/version");
      assertThat(
              laketender("backup", lake.target(), copy().root(), "--json")
                  .succeeds()
                  .number("/histories/0/files_copied"))
          .isZero();
      laketender("optimize", lake.target()).succeeds();
      long second =
          laketender("backup", lake.target(), copy().root(), "--json")
              .succeeds()
              .number("/histories/0/version");

      History taken = LakeReader.history(copy());
      assertThat(taken.rows().keySet().stream().map(History.View::snapshotId).distinct())
          .containsExactlyInAnyOrder(first, second);
      assertThat(latestRows(taken))
          .isEqualTo(latestRows(LakeCase.named("added_files_merge").before()));
      assertThat(lake.dataPath().resolve(".laketender")).exists();
      assertThat(copy().dataPath().resolve(".laketender")).doesNotExist();
      List<String> files = lake.files();
      laketender("ducklake", "checkpoint", copy().target(), "--older-than=0", "--cleanup-all")
          .succeeds();
      assertThat(lake.files()).isEqualTo(files);
    }
  }

  @Test
  void anEncryptedLakesKeysAreOnlyInTheCatalog() throws IOException {
    try (TestLake lake = load("encrypted", CatalogKind.DUCKDB)) {
      String[] keys =
          lake.query("SELECT encryption_key FROM ducklake_data_file").stream()
              .map(row -> row.get(0))
              .toArray(String[]::new);
      Run backup =
          laketender("backup", lake.target(), copy().root(), "--all-versions", "--verbose")
              .succeeds();
      Damage.removeAThird(lake.dataPath());
      Run repair =
          laketender("repair", lake.target(), "--from", copy().root(), "--verbose").succeeds();

      assertThat(
              backup.toString()
                  + repair
                  + Files.readString(copy().root().resolve(".laketender-backup")))
          .contains("holds the keys")
          .doesNotContain(keys);
      laketender("verify", lake.target(), "--full").succeeds();
      laketender("verify", copy().target(), "--full").succeeds();
    }
  }

  @Test
  void aDestinationInTheDataPathOrInUseIsRefused() {
    try (TestLake lake = load("merge_small_appends", CatalogKind.SQLITE)) {
      laketender("backup", lake.target(), lake.dataPath().resolve("copy")).failsWith(1, "overlaps");
      laketender("backup", lake.target(), copy().root()).succeeds();
      laketender("compact", copy().target()).succeeds();
      laketender("backup", lake.target(), copy().root()).failsWith(1, "has been written to");
    }
  }

  @ParameterizedTest
  @CsvSource({"DUCKDB,false", "POSTGRES,true"})
  void droppingSaysHowManyRowsAreGone(CatalogKind kind, boolean deleteFile) throws IOException {
    try (TestLake lake = load("merge_skips_deleted_files", kind)) {
      long before = latestRows(LakeCase.named("merge_skips_deleted_files").before());
      Damage.cutShort(
          Disk.files(lake.dataPath()).keySet().stream()
              .filter(file -> file.toString().endsWith("-delete.parquet") == deleteFile)
              .findFirst()
              .orElseThrow());

      Run dry =
          laketender("repair", lake.target(), "--drop-damaged", "--dry-run", "--json").succeeds();
      Run run = laketender("repair", lake.target(), "--drop-damaged", "--json").succeeds();

      assertThat(run.json().at("/histories/0/losses"))
          .hasSize(1)
          .isEqualTo(dry.json().at("/histories/0/losses"));
      assertThat(run.json().at("/histories/0/losses/0/description").asText())
          .containsPattern("id from \\d+ to \\d+");
      laketender("cleanup", lake.target(), "--older-than=0").succeeds();
      laketender("verify", lake.target(), "--full").succeeds();
      assertThat(latestRows(LakeReader.history(lake)))
          .isLessThan(before)
          .isEqualTo(before - run.number("/histories/0/losses/0/rows"));
      if (ExtensionClient.isAvailable()) {
        try (ExtensionJudge extension = new ExtensionJudge(lake)) {
          assertThat(extension.wrongShortcuts()).isEmpty();
        }
      }
    }
  }

  private static void appendOften(TestLake lake) {
    try (ExtensionClient client = new ExtensionClient()) {
      client.attach(lake).execute("CREATE TABLE other (id BIGINT)");
      for (int round = 0; round < 2; round++) {
        client.execute("INSERT INTO other FROM range(%d)".formatted(5 + 10 * (round % 2)));
      }
    }
  }

  private static long latestRows(History history) {
    return new TreeMap<>(history.rows()).lastEntry().getValue().count();
  }

  private TestLake load(String name, CatalogKind kind) {
    return LakeCase.named(name).load(kind, folder.resolve("lake"));
  }

  private TestLake copy() {
    return TestLake.onDuckDb(folder.resolve("copy"));
  }
}
