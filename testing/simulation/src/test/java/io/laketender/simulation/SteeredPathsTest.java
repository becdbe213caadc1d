package io.laketender.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.testkit.InMemoryStore;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Paths in a manifest or a catalog that point at somebody else's files. */
class SteeredPathsTest {
  private static final Location ELSEWHERE = new Location(Simulation.SCHEME, "bucket", "elsewhere");
  private static final String PARQUET_FILE = "ducklake-victim.parquet";
  private static final Options RECKLESS =
      Policy.EXPIRE_ALL.options().with(CommonOptions.DELETE_UNVERIFIED, true);

  /** Each changes the latest manifest, which the run then expires. */
  enum ManifestPath {
    CLIMBING_DATA_FILE(
        manifest ->
            firstFile(manifest).setPath("../../elsewhere/data/" + firstFile(manifest).getPath())),
    DATA_FILE_BY_URI(
        manifest ->
            firstFile(manifest).setPath(ELSEWHERE + "/data/" + firstFile(manifest).getPath())),
    CLIMBING_TRANSACTION(
        manifest ->
            manifest.setTransactionFile(
                "../../elsewhere/_transactions/" + manifest.getTransactionFile())),
    EVERY_FILE_UNDER_A_BASE(
        manifest -> {
          manifest
              .addBasePathsBuilder()
              .setId(0)
              .setIsDatasetRoot(true)
              .setPath(ELSEWHERE.toString());
          for (DataFragment.Builder fragment : manifest.getFragmentsBuilderList()) {
            fragment.getFilesBuilder(0).setBaseId(0);
            if (fragment.hasDeletionFile()) {
              fragment.getDeletionFileBuilder().setBaseId(0);
            }
          }
        });

    private final Consumer<Manifest.Builder> change;

    ManifestPath(Consumer<Manifest.Builder> change) {
      this.change = change;
    }

    private static FileEntry.Builder firstFile(Manifest.Builder manifest) {
      return manifest.getFragmentsBuilder(0).getFilesBuilder(0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "CLIMBING_DATA_FILE, leads outside",
    "DATA_FILE_BY_URI, no such file",
    "CLIMBING_TRANSACTION,",
    "EVERY_FILE_UNDER_A_BASE,"
  })
  void aManifestSteersNothingOutsideTheTable(ManifestPath path, String refusal) {
    try (Simulation simulation = new Simulation(Format.LANCE, new Dice(1), new Tally())) {
      copyElsewhere(simulation.store(), LanceFiles.TABLE);
      LanceFiles files = new LanceFiles(simulation.store());
      Manifest.Builder manifest = files.manifest(files.versions().last()).toBuilder();
      path.change.accept(manifest);
      files.put(manifest.build());

      assertConfined(simulation, LanceFiles.TABLE, RECKLESS, refusal);
    }
  }

  @Test
  void aBranchsNameSteersNothingOutsideTheTable() {
    try (Simulation simulation = new Simulation(Format.LANCE, new Dice(1), new Tally())) {
      copyElsewhere(simulation.store(), LanceFiles.TABLE);
      simulation
          .store()
          .put(
              LanceFiles.TABLE.resolve("_refs/branches/..%2F..%2Felsewhere.json"),
              "{\"parentVersion\":1}".getBytes(UTF_8));

      assertConfined(simulation, LanceFiles.TABLE, RECKLESS, "leads outside");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          UPDATE ducklake_table SET path = '../../elsewhere/main/t/' | dotted folder name
          UPDATE ducklake_schema SET path = '../elsewhere/main/' | dotted folder name
          UPDATE ducklake_data_file SET path = '../../../elsewhere/main/t/' %2$s path | dotted folder name
          UPDATE ducklake_data_file SET path = '%1$s/main/t/' %2$s path, path_is_relative = 0 |
          UPDATE ducklake_delete_file SET path = '%1$s/main/t/' %2$s path, path_is_relative = 0 |
          INSERT INTO ducklake_files_scheduled_for_deletion VALUES (99, '../elsewhere/%3$s', 1, '2020-01-01 00:00:00+00') | dotted folder name
          INSERT INTO ducklake_files_scheduled_for_deletion VALUES (99, '%1$s/%3$s', 0, '2020-01-01 00:00:00+00') |
          """)
  void aCatalogSteersNothingOutsideTheDataPath(String change, String refusal) {
    try (Simulation simulation = new Simulation(Format.DUCKLAKE, new Dice(1), new Tally())) {
      copyElsewhere(simulation.store(), LakeFiles.DATA_PATH);
      simulation.store().put(ELSEWHERE.resolve(PARQUET_FILE), new byte[1]);
      ((LakeWorld) simulation.world()).catalog().execute(change, ELSEWHERE, "||", PARQUET_FILE);

      assertConfined(
          simulation,
          LakeFiles.DATA_PATH,
          RECKLESS.with(DuckLakeOptions.CLEANUP_ALL, true),
          refusal);
    }
  }

  @Test
  void aCatalogCannotHaveAForeignTableOfItsDatabaseDropped() {
    try (Simulation simulation = new Simulation(Format.DUCKLAKE, new Dice(1), new Tally())) {
      Database catalog = ((LakeWorld) simulation.world()).catalog();
      catalog.execute(
          """
          CREATE TABLE customers AS SELECT 'kept' AS name;
          UPDATE ducklake_inlined_data_tables SET table_name = 'customers';
          UPDATE ducklake_table SET end_snapshot = 2
          """);

      assertThat(optimize(simulation, RECKLESS))
          .singleElement()
          .asString()
          .contains("'customers' as inlined rows");
      assertThat(catalog.query("SELECT * FROM customers")).hasSize(1);
    }
  }

  @Test
  void aLiveFileThatIsRegisteredUnderAnAliasOfTheStoreIsNoOrphan() {
    try (Simulation simulation = new Simulation(Format.DUCKLAKE, new Dice(1), new Tally())) {
      // As with s3a:// for s3://, no store can tell that both locations are one file.
      copyElsewhere(simulation.store(), LakeFiles.DATA_PATH);
      ((LakeWorld) simulation.world())
          .catalog()
          .execute(
              "UPDATE ducklake_data_file SET path = '%s/main/t/' || path, path_is_relative = 0",
              ELSEWHERE);
      Set<Location> files = simulation.files();

      Run run =
          simulation.start(
              Policy.EXPIRE_ALL, List.of(), opened -> opened.cleanup(RECKLESS).failures());
      run.gate().allow(Integer.MAX_VALUE, false);

      assertThat(run.failures()).isEmpty();
      assertThat(simulation.files()).isEqualTo(files);
    }
  }

  /** A copy of the table, so that a steered path finds what it expects. */
  private static void copyElsewhere(InMemoryStore store, Location table) {
    for (ObjectInfo file : store.list(table).toList()) {
      store.put(
          ELSEWHERE.resolve(file.location().relativeTo(table)), store.readAll(file.location()));
    }
  }

  private static void assertConfined(
      Simulation simulation, Location table, Options options, String refusal) {
    Set<ObjectInfo> outside = outside(simulation.store(), table);

    List<Throwable> failures = optimize(simulation, options);

    assertThat(outside(simulation.store(), table)).isNotEmpty().isEqualTo(outside);
    assertThat(failures.isEmpty()).as("success, with %s", failures).isEqualTo(refusal == null);
    assertThat(failures).allSatisfy(failure -> assertThat(failure).hasMessageContaining(refusal));
  }

  /** Without the simulation's checks, whose reader follows no such path. */
  private static List<Throwable> optimize(Simulation simulation, Options options) {
    Options all = options.over(simulation.world().thoroughCompaction());
    Run run =
        simulation.start(
            Policy.EXPIRE_ALL, List.of(), opened -> Simulation.failuresOf(opened.optimize(all)));
    run.gate().allow(Integer.MAX_VALUE, false);
    return run.failures();
  }

  private static Set<ObjectInfo> outside(InMemoryStore store, Location table) {
    return store
        .list(table.parent())
        .filter(file -> !file.location().isWithin(table))
        .collect(toSet());
  }
}
