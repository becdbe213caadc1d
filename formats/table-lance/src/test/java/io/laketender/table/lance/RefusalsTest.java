package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.UnknownFieldSet;
import io.laketender.core.LaketenderException;
import io.laketender.core.Maintenance;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Failure;
import io.laketender.core.report.Skip;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad targets, damaged files and what is not understood: one line, and the table is unchanged. */
class RefusalsTest {
  private static final UnknownFieldSet FIELD_99 =
      UnknownFieldSet.newBuilder()
          .addField(99, UnknownFieldSet.Field.newBuilder().addVarint(7).build())
          .build();

  @TempDir Path folder;
  private Path table;

  @BeforeEach
  void copyATable() {
    table = LanceFixtures.copy("deletes_updates", folder);
  }

  @ParameterizedTest
  @CsvSource({
    "missing, does not exist or is empty",
    "empty, does not exist or is empty",
    "notes, has no manifest",
    "notes/a.txt, is a file"
  })
  void aPathWithoutADatasetIsNamed(String path, String cause) throws IOException {
    Files.createDirectory(folder.resolve("empty"));
    Tables.put(folder.resolve("notes/a.txt"), "a");

    assertThatThrownBy(() -> Runs.LOCAL.compact(folder.resolve(path)))
        .isInstanceOf(LaketenderException.class)
        .hasMessageStartingWith(folder.resolve(path) + " " + cause);
  }

  @Test
  void aTableThatCommitsThroughDynamoDbIsRefusedWithoutAnyRequest() {
    assertThatThrownBy(() -> Runs.LOCAL.compact("s3+ddb://bucket/t.lance?ddbTableName=commits"))
        .isInstanceOf(UnsupportedTableException.class)
        .hasMessageContaining("DynamoDB");
  }

  @Test
  void inAFolderOneBadTableDoesNotStopTheOthers() {
    LanceFixtures.copy("types_v2_3", folder);
    Path last = LanceFixtures.copy("small_appends", folder);
    Tables.put(folder.resolve("a_stub.lance/.lance-reserved"), "");

    assertThat(Runs.LOCAL.compact(folder, "table=small_appends").name()).isEqualTo("small_appends");
    assertThat(LanceJudge.of(last).fragmentRows()).hasSize(1);
    CompactionReport report = Runs.LOCAL.call(folder, opened -> opened.compact(Options.none()));

    assertThat(report.failures())
        .extracting(Failure::table)
        .containsExactly("a_stub", "types_v2_3");
    assertThat(LanceJudge.of(table).fragmentRows()).hasSize(1);
  }

  @Test
  void theUnstableFileVersionIsRefused() {
    table = LanceFixtures.copy("types_v2_3", folder);

    assertEverythingRefused("file version 2.3");
  }

  @Test
  void anUnknownFlagIsRefused() {
    Manifests.amendLatest(
        table, manifest -> manifest.setWriterFlags(manifest.getWriterFlags() | 1 << 30));

    assertEverythingRefused("feature flag 1073741824");
  }

  @Test
  void bothNamingsOfManifestsAtOnceAreRefused() throws IOException {
    Files.copy(Manifests.latest(table), table.resolve("_versions/10.manifest"));

    assertEverythingRefused("both ways of naming");
  }

  @Test
  void aTruncatedManifestIsRefused() throws IOException {
    Path manifest = Manifests.latest(table);
    Files.write(manifest, Arrays.copyOf(Files.readAllBytes(manifest), 100));

    assertEverythingRefused(manifest + " is damaged");
  }

  @Test
  void aPathThatLeadsOutOfTheTableIsRefused() {
    Manifests.amendLatest(
        table,
        manifest ->
            manifest.getFragmentsBuilder(0).getFilesBuilder(0).setPath("../../victim.lance"));

    assertEverythingRefused("leads outside");
  }

  @Test
  void aDamagedTagStopsTheCleanup() {
    Tables.put(table.resolve("_refs/tags/v1.json"), "{\"vers");

    assertUnchangedBy(() -> Runs.LOCAL.cleanupFailure(table, "older_than=0"), "v1.json is damaged");
  }

  @ParameterizedTest
  @CsvSource({"deletes_updates, _deletions", "deletes_bitmap, _deletions", "small_appends, data"})
  void aTruncatedSourceFileIsNamedByCompactAndByVerify(String fixture, String subfolder)
      throws IOException {
    table = LanceFixtures.copy(fixture, folder);
    Runs.LOCAL.cleanup(table, "older_than=0");
    Path file = table.resolve(subfolder).resolve(Tables.files(table.resolve(subfolder)).firstKey());
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 60));

    assertUnchangedBy(() -> Runs.LOCAL.compactionFailure(table), file.toString());
    assertThat(
            Runs.message(
                Runs.LOCAL.call(table, opened -> opened.verify(Options.none())).failures()))
        .contains(file + " is damaged");
  }

  @Test
  void unknownFieldsAreCarriedForwardAndTheirFragmentIsLeftAlone() {
    Manifests.amendLatest(
        table,
        manifest ->
            manifest.setUnknownFields(FIELD_99).getFragmentsBuilder(0).setUnknownFields(FIELD_99));

    CompactionReport.Table report = Runs.LOCAL.compact(table);

    Manifest next = Manifests.readLatest(table);
    assertThat(report.skips()).singleElement().extracting(Skip::fragmentIds).isEqualTo(List.of(0L));
    assertThat(next.getFragmentsCount()).isEqualTo(2);
    assertThat(List.of(next.getUnknownFields(), next.getFragments(0).getUnknownFields()))
        .containsOnly(FIELD_99);
  }

  @Test
  void sizesAndCountsThatAManifestLacksAreLookedUp() {
    List<List<Object>> rows = LanceJudge.of(table).scan();
    List<Fragment> recorded =
        Runs.LOCAL.call(table, Maintenance::inspect).tables().get(0).fragments();
    Manifests.amendLatest(
        table,
        manifest -> {
          manifest.getFragmentsBuilder(0).getDeletionFileBuilder().clearDeletedRows();
          manifest.getFragmentsBuilder(1).getFilesBuilder(0).clearSizeBytes();
        });

    assertThat(Runs.LOCAL.compact(table).rewrites().get(0).sources()).isEqualTo(recorded);
    assertThat(LanceJudge.of(table).scan()).isEqualTo(rows);
  }

  private void assertEverythingRefused(String cause) {
    assertUnchangedBy(() -> Runs.LOCAL.compactionFailure(table), cause);
    assertUnchangedBy(() -> Runs.LOCAL.cleanupFailure(table, "older_than=0"), cause);
  }

  private void assertUnchangedBy(Supplier<String> failure, String cause) {
    Map<String, Long> before = Tables.files(table);

    assertThat(failure.get()).contains(cause);
    assertThat(Tables.files(table)).isEqualTo(before);
  }
}
