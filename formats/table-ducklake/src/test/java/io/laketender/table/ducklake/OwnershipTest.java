package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.onlyMessage;
import static io.laketender.table.ducklake.Tender.options;
import static io.laketender.table.ducklake.Tender.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.option.Options;
import io.laketender.core.report.Failure;
import io.laketender.core.report.OptimizationReport;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A cleanup deletes only below a data path that is its catalog's own. */
class OwnershipTest {
  private static final Options EVERYTHING =
      options("older_than=0", "cleanup_all", "delete_unverified");
  private static final String CATALOG = "catalog.sqlite";

  @TempDir Path directory;

  @Test
  void aCopyOfAClaimedCatalogDeletesNothingHoweverItIsUsed() throws IOException {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender original = Tender.on(client.lake())) {
      long table = client.createTable("events");
      client.insertFiles(table, 3);
      original.maintenance().cleanup().requireSuccess();
      try (Tender copy = new Tender(copyOfCatalog(), Tender.builder())) {
        OptimizationReport report = copy.maintenance().optimize(EVERYTHING);

        assertThat(onlyMessage(report.failures()))
            .contains("belongs to the catalog", CATALOG, "--claim-data-path");
      }
      assertThat(client.ids(table)).hasSize(30);
      original.maintenance().optimize(EVERYTHING).requireSuccess();
    }
  }

  @Test
  void aBackupThatIsPutInItsCatalogsPlaceDeletesNothingUntilItClaims() throws IOException {
    try (TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(lake)) {
      byte[] backup = Files.readAllBytes(directory.resolve(CATALOG));
      List<String> before = lake.files();
      tender.maintenance().optimize().requireSuccess();
      Files.write(directory.resolve(CATALOG), backup);

      assertThat(onlyMessage(tender.maintenance().cleanup(EVERYTHING).failures()))
          .contains("whose snapshots this one lacks");
      assertThat(lake.files()).hasSizeGreaterThan(before.size());

      tender
          .maintenance()
          .cleanup(options("claim_data_path", "delete_unverified"))
          .requireSuccess();
      assertThat(lake.files()).isEqualTo(before);
      tender.maintenance().cleanup().requireSuccess();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStaleCopyOfAnUnclaimedCatalogNeverClaimsEvenAfterItsOwnMerge(boolean lacksATable)
      throws IOException {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory)) {
      long table = client.createTable("events");
      client.insertFiles(table, 3);
      String copy = copyOfCatalog();
      client.insertFiles(lacksATable ? client.createTable("later") : table, 2);
      for (String file : client.lake().files()) {
        Files.setLastModifiedTime(
            directory.resolve(file), FileTime.from(Instant.now().plusSeconds(60)));
      }

      List<Failure> failures = List.of();
      for (int days : List.of(3, 6, 9)) {
        try (Tender stale = new Tender(copy, inDays(days))) {
          failures = stale.maintenance().optimize(options("older_than=1d")).failures();
        }
      }

      assertThat(onlyMessage(failures)).contains("may be a stale copy");
      assertThat(client.ids(table)).hasSize(lacksATable ? 30 : 50);
    }
  }

  @Test
  void aStaleCopyOnAnotherMachineIsDoubtedThoughItHasTheOriginalsPath() throws IOException {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory)) {
      long table = client.createTable("events");
      client.insertFiles(table, 3);
      cleanUp(client.lake(), 0);
      Path catalog = directory.resolve(CATALOG);
      Path copy = Files.copy(catalog, directory.resolve("copy"));
      client.insertFiles(table, 2);
      for (String file : client.lake().files()) {
        Files.setLastModifiedTime(
            directory.resolve(file), FileTime.from(Instant.now().plusSeconds(60)));
      }
      Path original = Files.move(catalog, directory.resolve("original"));
      Files.move(copy, catalog);

      List<Failure> failures = List.of();
      for (int days : List.of(3, 6, 9)) {
        try (Tender stale = new Tender(client.lake().target(), inDays(days))) {
          failures = stale.maintenance().optimize(options("older_than=1d")).failures();
        }
      }

      Files.move(original, catalog, StandardCopyOption.REPLACE_EXISTING);
      assertThat(client.ids(table)).hasSize(50);
      assertThat(onlyMessage(failures)).contains("may be a stale copy");
      cleanUp(client.lake(), 9);
    }
  }

  @ParameterizedTest
  @EnumSource(CatalogKind.class)
  void aCatalogKnowsItsOwnClaimAgain(CatalogKind kind) {
    try (TestLake lake = LakeCase.named("merge_small_appends").load(kind, directory)) {
      for (Options options : List.of(Options.none(), EVERYTHING)) {
        try (Tender tender = Tender.on(lake)) {
          tender.maintenance().optimize(options).requireSuccess();
        }
      }
      assertThat(lake.dataPath().resolve(".laketender").toFile().list()).hasSize(1);
      assertThat(lake.files()).hasSize(1);
    }
  }

  @Test
  void anotherLakeOnTheDataPathKeepsItsFiles() throws IOException {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = client.createTable("events");
      String other = copyOfCatalog();
      client.lake().execute("UPDATE ducklake_schema SET schema_uuid = '" + UUID.randomUUID() + "'");
      client.insertFiles(table, 2);
      tender.maintenance().cleanup().requireSuccess();

      try (Tender neighbour = new Tender(other, Tender.builder())) {
        assertThat(neighbour.maintenance().cleanup(EVERYTHING).histories().get(0).warnings())
            .anyMatch(warning -> warning.contains("uses this data path too"));
      }
      assertThat(client.ids(table)).hasSize(20);
    }
  }

  @Test
  void whatAKilledCreateLeftGoesWithItsFolderOnceNoOtherLakeHasTurnedUp() throws IOException {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory)) {
      Path leftover = written(client.lake(), "main/staging/p=1/ducklake-1.parquet", 30);
      long table = client.createTable("events");
      client.insertFiles(table, 1);
      moveSnapshotsToNow(client);

      cleanUp(client.lake(), 0);
      assertThat(leftover).exists();
      cleanUp(client.lake(), 8);

      assertThat(client.lake().dataPath().resolve("main/staging")).doesNotExist();
      assertThat(client.ids(table)).hasSize(10);
    }
  }

  @Test
  void aFolderThatWasWrittenForDaysIsAnotherLakesAndSoAreThoseBesideIt() throws IOException {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      written(client.lake(), "main/theirs/ducklake-1.parquet", 30);
      written(client.lake(), "main/theirs/ducklake-2.parquet", 20);
      written(client.lake(), "main/static/ducklake-3.parquet", 20);
      moveSnapshotsToNow(client);

      assertThat(rows(tender.lake().deleteOrphanedFiles(Options.none()))).isEmpty();
    }
  }

  private String copyOfCatalog() throws IOException {
    return "ducklake:sqlite:"
        + Files.copy(directory.resolve(CATALOG), directory.resolve("copy.sqlite"));
  }

  private static void moveSnapshotsToNow(Client client) {
    client.lake().execute("UPDATE ducklake_snapshot SET snapshot_time = datetime('now') || '+00'");
  }

  private static void cleanUp(TestLake lake, int days) {
    try (Tender tender = new Tender(lake.target(), inDays(days))) {
      tender.maintenance().cleanup().requireSuccess();
    }
  }

  private static Laketender.Builder inDays(int days) {
    return Tender.builder().clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(days)));
  }

  private static Path written(TestLake lake, String name, int daysAgo) throws IOException {
    Path file = lake.dataPath().resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "rows");
    return Files.setLastModifiedTime(
        file, FileTime.from(Instant.now().minus(Duration.ofDays(daysAgo))));
  }
}
