package io.laketender.format.lance;

import static io.laketender.format.lance.JudgedTable.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.testsupport.lance.LanceFixtures;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that Lance 12 wrote, which have encodings that the judge's own writer does not use. */
class FixtureFilesTest {
  private final DirectContext context = DirectContext.onLocalDisk();
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "types_v2_0",
        "types_v2_1",
        "types_v2_2",
        "large_values_v2_0",
        "large_values_v2_1",
        "large_values_v2_2",
        "types_legacy",
        "small_appends",
        "struct_list_mixed_nulls"
      })
  void everyModeKeepsTheRows(String fixture) {
    JudgedTable table = new JudgedTable(LanceFixtures.copy(fixture, folder));
    List<List<Object>> rows = table.judge().scan();
    List<StoredFragment> sources = table.fragments();
    assertSameRows("our reader", JudgedTable.weRead(table.schema(), sources), rows);
    for (RewriteMode mode : List.of(RewriteMode.AUTO, RewriteMode.REENCODE, RewriteMode.TRY_COPY)) {
      List<WrittenFile> written =
          DataFiles.rewrite(
              table.request(sources, sources.get(0).files().get(0).version(), mode), context);
      assertSameRows(mode.name(), table.lanceReads(written), rows);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "types_v2_0",
        "types_v2_1",
        "types_v2_2",
        "large_values_v2_0",
        "large_values_v2_1",
        "large_values_v2_2",
        "multi_page"
      })
  void encodedOutputIsAboutAsSmallAsLances(String fixture) {
    JudgedTable table = new JudgedTable(LanceFixtures.copy(fixture, folder));
    List<StoredFragment> sources = table.fragments();
    long ours =
        DataFiles.rewrite(
                table.request(
                    sources, sources.get(0).files().get(0).version(), RewriteMode.REENCODE),
                context)
            .get(0)
            .file()
            .size();
    table.judge().compact();
    long lances =
        table.fragments().stream().mapToLong(fragment -> fragment.files().get(0).size()).sum();

    assertThat(ours).isLessThanOrEqualTo((long) (1.1 * lances));
  }

  @ParameterizedTest
  @ValueSource(strings = {"blob_v1_v2_0", "blob_v1_v2_1", "blob_v2"})
  void blobsKeepTheirBytesAndNulls(String fixture) {
    JudgedTable table = new JudgedTable(LanceFixtures.copy(fixture, folder));
    List<StoredFragment> sources =
        table.fragments().stream()
            .map(fragment -> JudgedTable.deleting(fragment, row -> row == 4))
            .toList();
    List<List<Object>> all =
        table.lanceReads(
            table.fragments().stream()
                .map(
                    fragment ->
                        new WrittenFile(fragment.files().get(0), fragment.rows(), List.of()))
                .toList());
    RewriteRequest request =
        table.request(sources, sources.get(0).files().get(0).version(), RewriteMode.AUTO);

    List<WrittenFile> written = DataFiles.rewrite(request, context);

    assertSameRows(fixture, table.lanceReads(written), JudgedTable.live(all, sources));
    assertThat(DataFiles.fingerprint(request.schema(), JudgedTable.asFragments(written), context))
        .isEqualTo(DataFiles.fingerprint(request.schema(), sources, context));
  }
}
