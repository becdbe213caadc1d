package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.Skip;
import io.laketender.table.lance.internal.layout.Bitmaps;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** What Lance 14 and 15 add to a manifest, edited into tables that an earlier Lance wrote. */
class NewerTablesTest {
  private Path table;
  private LanceJudge lance;
  private List<List<Object>> rows;

  @BeforeEach
  void twoFragments(@TempDir Path folder) {
    table = folder.resolve("events.lance");
    lance = Tables.withFragments(table, 10, 10);
    rows = lance.scan();
  }

  @Test
  void aSizeHintIsDroppedWithItsFile() {
    Manifests.amendLatest(
        table,
        manifest -> manifest.getFragmentsBuilder(0).getFilesBuilder(0).setMetadataBytes(200));

    Runs.LOCAL.compact(table);

    assertThat(lance.fragmentRows()).containsExactly(20);
    assertThat(Manifests.readLatest(table).getFragments(0).getFiles(0).getMetadataBytes()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {116, 130})
  void aNewOperationStopsNothing(int operation) {
    UnknownFieldSet.Field empty =
        UnknownFieldSet.Field.newBuilder().addLengthDelimited(ByteString.EMPTY).build();
    Manifests.replaceTransaction(
        table, UnknownFieldSet.newBuilder().addField(operation, empty).build().toByteArray());

    Runs.LOCAL.optimize(table, "older_than=0");

    assertThat(lance.versions()).containsExactly(3L);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource({"15, false", "16, true", "17, false", "18, false", "19, true"})
  void aFlagThatIsUnderstoodIsCarriedForward(int bit, boolean bindsReaders) {
    setFlag(bit, bindsReaders);

    Runs.LOCAL.optimize(table, "older_than=0");

    Manifest after = Manifests.readLatest(table);
    assertThat(after.getWriterFlags()).isEqualTo(1L << bit);
    assertThat(after.getReaderFlags()).isEqualTo(bindsReaders ? 1L << bit : 0);
    clearFlags();
    assertThat(lance.fragmentRows()).containsExactly(20);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
  }

  @ParameterizedTest
  @ValueSource(ints = {9, 10, 11, 13})
  void aFlagThatConcernsRewritesStopsOnlyThose(int bit) {
    lance.change(Tables::indexIds).append(Batches.sample(20, 1)).append(Batches.sample(21, 1));
    List<RewriteResult> plannedBefore = Runs.LOCAL.rewrite(table);
    setFlag(bit, true);
    String flag = "feature flag " + (1 << bit);

    assertThat(Runs.LOCAL.call(table, Maintenance::inspect).failures()).isEmpty();
    assertThat(
            Runs.message(
                Runs.LOCAL
                    .call(table, opened -> opened.commit(plannedBefore, Options.none()))
                    .failures()))
        .contains(flag);
    OptimizationReport report = Runs.LOCAL.optimize(table, "older_than=0");

    assertThat(report.compaction().tables().get(0).skips())
        .singleElement()
        .extracting(Skip::reason)
        .asString()
        .contains(flag);
    clearFlags();
    assertThat(lance.versions()).containsExactly(5L);
    assertThat(lance.scanAndTake()).hasSize(22);
  }

  @ParameterizedTest
  @CsvSource({"12, true", "14, true", "19, false", "20, false"})
  void aFlagThatMayKeepOtherFilesAliveStopsTheCleanup(int bit, boolean bindsReaders) {
    setFlag(bit, bindsReaders);
    Map<String, Long> before = Tables.files(table);

    assertThat(Runs.LOCAL.cleanupFailure(table, "older_than=0"))
        .contains("feature flag " + (1 << bit));
    assertThat(Tables.files(table)).isEqualTo(before);
  }

  @Test
  void deletedRowsThatTheManifestListsItselfNeedNoFile() {
    setFlag(19, true);
    Manifests.amendLatest(
        table,
        manifest ->
            manifest
                .getFragmentsBuilder(1)
                .getDeletionFileBuilder()
                .setDeletedRows(2)
                .setInline(Bitmaps.encode(RoaringBitmap.bitmapOf(8, 9))));

    Runs.LOCAL.verify(table, "full=true");
    Runs.LOCAL.cleanup(table, "older_than=0");
    Runs.LOCAL.compact(table, "check_rows=true");

    clearFlags();
    assertThat(lance.scanAndTake()).isEqualTo(rows.subList(0, 18));
  }

  private void setFlag(int bit, boolean bindsReaders) {
    Manifests.amendLatest(
        table,
        manifest ->
            manifest.setWriterFlags(1L << bit).setReaderFlags(bindsReaders ? 1L << bit : 0));
  }

  /** The Lance at hand refuses them all. */
  private void clearFlags() {
    Manifests.amendLatest(table, manifest -> manifest.clearReaderFlags().clearWriterFlags());
  }
}
