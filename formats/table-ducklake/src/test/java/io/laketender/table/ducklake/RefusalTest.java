package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.onlyMessage;
import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.rows;
import static io.laketender.table.ducklake.Tender.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.Laketender;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.LaketenderException;
import io.laketender.core.option.Options;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot be done safely is refused, with its cause and remedy, before anything changes. */
class RefusalTest {
  @TempDir Path directory;

  private TestLake load(String name) {
    return LakeCase.named(name).load(CatalogKind.SQLITE, directory);
  }

  @ParameterizedTest
  @CsvSource({
    "0.3, AUTOMATIC_MIGRATION",
    "0.4-dev1, AUTOMATIC_MIGRATION",
    "1.1-dev1, release that knows it"
  })
  void anotherCatalogVersion(String version, String remedy) {
    try (TestLake lake = load("orphans");
        Tender tender = Tender.on(lake)) {
      lake.execute("UPDATE ducklake_metadata SET value = '" + version + "' WHERE key = 'version'");
      List<String> files = lake.files();

      assertThat(onlyMessage(tender.maintenance().compact(Options.none()).failures()))
          .contains("version '" + version + "'", remedy);
      assertThat(onlyMessage(tender.maintenance().cleanup(options("cleanup_all")).failures()))
          .contains(remedy);
      assertThat(onlyMessage(tender.lake().expireSnapshots(options("older_than=0")).failures()))
          .contains(remedy);
      assertThat(lake.files()).isEqualTo(files);
    }
  }

  @Test
  void butNotVersionZeroPointFour() {
    LakeCase lakeCase = LakeCase.named("checkpoint_with_expiry");
    try (TestLake lake = lakeCase.load(CatalogKind.SQLITE, directory)) {
      lake.execute("UPDATE ducklake_metadata SET value = '0.4' WHERE key = 'version'");

      CaseRunner.run(lakeCase, lake);

      FixtureCasesTest.assertHistoryKept(lakeCase, LakeReader.history(lake));
      assertThat(lake.query("SELECT value FROM ducklake_metadata WHERE key = 'version'"))
          .containsExactly(List.of("0.4"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ducklake:mysql:db=lake password=hunter2, MySQL catalog is not supported",
    "ducklake:md:lake, 'md:'' catalog is not supported'",
    "ducklake:, names no catalog",
    "ducklake:nowhere.ducklake, no such catalog file",
    "ducklake:sqlite:nowhere.sqlite, no such catalog file",
    "ducklake:dbname=lake password=hunter2, ducklake:postgres:",
    "ducklake:postgres:dbname=lake password=my hunter2, malformed",
    "ducklake:postgres:dbname=lake password=my hunter2=x, not supported",
    "ducklake:postgresql://me:hunter2%@localhost/lake, malformed"
  })
  void aTargetThatIsNoUsableCatalog(String target, String cause) {
    try (Laketender laketender = Tender.builder().build()) {
      assertThatThrownBy(() -> laketender.open(target))
          .isInstanceOf(LaketenderException.class)
          .hasMessageContaining(cause)
          .hasMessageNotContaining("hunter2")
          .hasNoCause();
    }
    assertThat(Path.of("nowhere.ducklake")).doesNotExist();
  }

  @Test
  void aFileThatHoldsNoCatalog() throws IOException {
    try (TestLake lake = load("orphans")) {
      Path renamed =
          Files.copy(directory.resolve("catalog.sqlite"), directory.resolve("catalog.db"));
      assertThat(inspectionFailure("ducklake:" + renamed)).contains("ducklake:sqlite:" + renamed);
      assertThat(
              inspectionFailure(
                  "ducklake:" + Files.writeString(directory.resolve("notes"), "text")))
          .contains("notes", "not a valid DuckDB");
      lake.execute("DROP TABLE ducklake_metadata");
      assertThat(inspectionFailure(lake.target()))
          .contains("holds no DuckLake catalog", "--metadata-schema");
    }
  }

  @Test
  void aDuckDbFileThatAnotherProcessHasOpen() throws IOException, InterruptedException {
    try (TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.DUCKDB, directory);
        Tender tender = Tender.on(lake)) {
      Process holder =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-cp",
                  System.getProperty("java.class.path"),
                  LockHolder.class.getName(),
                  directory.resolve("catalog.ducklake").toString())
              .start();
      try {
        assertThat(holder.inputReader().readLine()).isEqualTo("locked");
        assertThat(onlyMessage(tender.lake().mergeAdjacentFiles(Options.none()).failures()))
            .contains("locked by another process", "detach it");
        assertThat(lake.files()).hasSize(5);
      } finally {
        holder.getOutputStream().close();
        holder.waitFor();
      }
      assertThat(rows(tender.lake().mergeAdjacentFiles(Options.none()))).hasSize(1);
    }
  }

  /** Holds the lock that DuckDB takes on a file, until its input ends. */
  static final class LockHolder {
    private LockHolder() {}

    public static void main(String[] arguments) throws IOException {
      try (var file = new RandomAccessFile(arguments[0], "rw")) {
        System.out.println(file.getChannel().lock().isValid() ? "locked" : "not locked");
        System.in.readAllBytes();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"merge_small_appends", "flush_inserts"})
  void aRelativeDataPathThatDoesNotResolve(String name) {
    LakeCase lakeCase = LakeCase.named(name);
    try (TestLake lake = lakeCase.loadVerbatim(CatalogKind.DUCKDB, directory);
        Tender tender = Tender.on(lake)) {
      assertThat(onlyMessage(tender.maintenance().optimize(Options.none()).compaction().failures()))
          .contains("'data/'", "--data-path");
      assertThat(Path.of("data")).doesNotExist();
      succeeded(tender.maintenance().config(Options.none()).failures());

      succeeded(tender.lake().checkpoint(options("data_path=" + lake.dataPath())).failures());

      FixtureCasesTest.assertHistoryKept(lakeCase, LakeReader.history(lake));
      assertThat(lake.query("SELECT path_is_relative FROM ducklake_data_file"))
          .containsExactly(List.of("true"));
      assertThat(
              onlyMessage(
                  tender.maintenance().cleanup(options("data_path=" + directory)).failures()))
          .contains("files are not");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          delete_threshold=1.5                    | between 0 and 1
          delete_threshold=-0.1                   | between 0 and 1
          max_compacted_files=0                   | at least 1
          min_file_size=2MB max_file_size=1MB     | less than max_file_size
          table=nothing                           | no table 'nothing'; its tables are
          table=u schema=main                     | no table 'u' in schema 'main'
          schema=nothing                          | no schema 'nothing'; its schemas are
          partition=region=eu                     | no chosen table is partitioned by region
          partition=eu                            | expected KEY=VALUE
          versions=1 older_than=1d                | give one of them
          versions=1,x                            | versions cannot be
          cleanup_all delete_older_than=1d        | either it or an age
          table=t older_than=0                    | applies to the whole lake
          compact_only=expire                     | one of merge, rewrite, flush
          """)
  void aBadOption(String typed, String cause) {
    try (TestLake lake = load("merge_many_tables");
        Tender tender = Tender.on(lake)) {
      List<String> files = lake.files();

      assertThatThrownBy(() -> tender.maintenance().optimize(options(typed.split(" ", -1))))
          .isInstanceOf(InvalidOptionException.class)
          .hasMessageContaining(cause);

      assertThat(lake.files()).isEqualTo(files);
    }
  }

  @Test
  void anOptionOfAnotherCall() {
    try (TestLake lake = load("merge_small_appends");
        Tender tender = Tender.on(lake)) {
      assertThatThrownBy(() -> tender.lake().mergeAdjacentFiles(options("delete_threshold=0.5")))
          .hasMessageContaining("delete_threshold does not apply to merge_adjacent_files");
    }
  }

  private static String inspectionFailure(String target) {
    try (Tender tender = new Tender(target, Tender.builder())) {
      return onlyMessage(tender.maintenance().inspect().failures());
    } catch (InvalidOptionException e) {
      return e.getMessage();
    }
  }
}
