package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.plan.Fragment;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Skip;
import io.laketender.table.lance.proto.Writer;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.lance.Dataset;
import org.lance.schema.SqlExpressions;

/** Tables as early releases of Lance left them, and what those releases need of our commits. */
class OlderTablesTest {
  @TempDir Path folder;
  private Path table;
  private LanceJudge lance;

  @BeforeEach
  void twoFragmentsWithDeletedRows() {
    table = folder.resolve("events.lance");
    lance = LanceJudge.of(table).create("legacy", Batches.sample(0, 20));
    lance.append(Batches.sample(20, 20)).delete("id < 5");
  }

  /** Lance recorded no counts at first, and then for a while the live rows as the stored ones. */
  @ParameterizedTest
  @ValueSource(ints = {0, 15})
  void rowsAreCountedAgain(int recorded) {
    List<List<Object>> rows = lance.scan();
    forgetWriterAndRecord(recorded);

    Runs.LOCAL.verify(table, "full=true");
    List<Fragment> sources = Runs.LOCAL.compact(table).rewrites().get(0).sources();

    assertThat(sources).extracting(Fragment::rows).containsExactly(20L, 20L);
    assertThat(sources).extracting(Fragment::deletedRows).containsExactly(5L, 0L);
    assertThat(lance.fragmentRows()).containsExactly(35);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
  }

  @Test
  void anyCommitStoresTheTrueCountsSinceLanceWillNowBelieveThem() {
    forgetWriterAndRecord(15);

    Runs.LOCAL.configure(table, Map.of("owner", "search"));

    assertThat(lance.<Long>read(Dataset::countRows)).isEqualTo(35);
    assertThat(lance.scanAndTake()).hasSize(35);
  }

  @ParameterizedTest
  @CsvSource({"0.7.5, true", "0.8.14, true", "0.8.15, false", "0.10.5, false"})
  void coverageThatLanceDoubtsStaysInDoubtAndKeepsRowsInPlace(String release, boolean doubted) {
    lance.change(Tables::indexIds);
    Manifests.amendLatest(table, manifest -> manifest.getWriterBuilder().setVersion(release));

    Runs.LOCAL.configure(table, Map.of("owner", "search"));

    assertThat(Manifests.readLatest(table).getWriter().getVersion().equals("0.8.14"))
        .isEqualTo(doubted);
    assertThat(Runs.LOCAL.compact(table).skips().get(0).reason().contains("before 0.8.15"))
        .isEqualTo(doubted);
  }

  /** Those releases parse three numbers, and repair the indexes of anything below 0.8.15. */
  @Test
  void ourWriterVersionIsNotTakenForAnEarlyLance() {
    Runs.LOCAL.compact(table);

    Writer writer = Manifests.readLatest(table).getWriter();
    assertThat(writer.getLibrary()).isEqualTo("laketender");
    assertThat(writer.getVersion()).matches("[1-9]\\d*\\.\\d+\\.\\d+");
  }

  @Test
  void theCopyOfTheLatestManifestFollowsOurCommit() throws IOException {
    Path old = LanceFixtures.copy("manifest_names_v1", folder);
    Path copy = Files.copy(Manifests.latest(old), old.resolve("_latest.manifest"));

    assertThat(Runs.LOCAL.compact(old).rewrites()).hasSize(1);

    assertThat(copy).hasSameBinaryContentAs(Manifests.latest(old));
  }

  @Test
  void aFieldInTwoFilesKeepsTheValuesThatLanceReadsAndThoseThatItWillRead() {
    lance.change(
        dataset ->
            dataset.addColumns(
                new SqlExpressions.Builder().withExpression("other", "id * 7").build(),
                Optional.empty()));
    Manifests.amendLatest(
        table,
        manifest -> {
          manifest
              .clearFields()
              .addAllFields(Manifests.readLatest(table).getFieldsList().subList(0, 3));
          manifest
              .getFragmentsBuilderList()
              .forEach(each -> each.getFilesBuilder(1).setFields(0, 0));
        });
    List<List<Object>> rows = lance.scan();

    CompactionReport.Table report =
        Runs.LOCAL.optimize(table, "older_than=0").compaction().tables().get(0);

    assertThat(report.skips())
        .singleElement()
        .extracting(Skip::reason)
        .asString()
        .contains("same field");
    assertThat(lance.scan()).isEqualTo(rows);
    assertThat(lance.delete("false").scan().get(0)).startsWith(35L);
    List<List<Object>> mended = lance.scan();
    assertThat(Runs.LOCAL.compact(table).rewrites()).hasSize(1);
    assertThat(lance.scan()).isEqualTo(mended);
  }

  private void forgetWriterAndRecord(int rows) {
    Manifests.amendLatest(
        table,
        manifest ->
            manifest
                .clearWriter()
                .getFragmentsBuilder(0)
                .setPhysicalRows(rows)
                .getDeletionFileBuilder()
                .clearDeletedRows());
  }
}
