package io.laketender.format.lance;

import static io.laketender.format.lance.JudgedTable.assertSameRows;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.DamagedFileException;
import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.column.SymbolTable;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.proto.PageRecord;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.CountingStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.Batches;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Which path each page takes, and where files are cut. */
class RewritePathsTest {
  private static final int LARGE = 40_000;
  private static final int NAME = 1;

  private final CountingStore store = new CountingStore(new LocalStore(false));
  private final DirectContext context = new DirectContext(store, 256 << 20);
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"V2_0", "V2_1", "V2_2"})
  void largePagesAreCopiedAndSmallNeighboursJoined(FileVersion version) {
    JudgedTable table = tableOf(version, 10, 20, LARGE, 30, 40);
    List<StoredFragment> sources = table.fragments();

    List<WrittenFile> written =
        DataFiles.rewrite(table.request(sources, version, RewriteMode.AUTO), context);

    List<PageRecord> pages = pages(written.get(0).file());
    assertThat(pages).extracting(PageRecord::getRows).containsExactly(30L, (long) LARGE, 70L);
    assertThat(pages.get(1).getEncoding())
        .isEqualTo(pages(sources.get(2).files().get(0)).get(0).getEncoding());
    assertSameRows("copy", table.lanceReads(written), table.judge().scan());
  }

  @ParameterizedTest
  @EnumSource(names = {"V2_1", "V2_2"})
  void deletedRowsAreFilteredOutOfTextThatStaysCoded(FileVersion version) {
    JudgedTable table = tableOf(version, LARGE, LARGE);
    List<StoredFragment> sources =
        table.fragments().stream()
            .map(fragment -> JudgedTable.deleting(fragment, row -> row % 10 == 0))
            .toList();

    List<WrittenFile> written =
        DataFiles.rewrite(table.request(sources, version, RewriteMode.AUTO), context);

    assertThat(pages(written.get(0).file()).stream().map(RewritePathsTest::symbols))
        .containsExactlyElementsOf(
            sources.stream().map(source -> symbols(pages(source.files().get(0)).get(0))).toList());
    assertSameRows(
        "filter", table.lanceReads(written), JudgedTable.live(table.judge().scan(), sources));
  }

  @ParameterizedTest
  @EnumSource(names = {"V2_1", "V2_2"})
  void pagesFilteredSideBySideKeepTheirPlaceAmongOthers(FileVersion version) {
    JudgedTable table = tableOf(version, 10, 2 * LARGE, LARGE, LARGE, LARGE, LARGE, 20);
    List<StoredFragment> sources =
        table.fragments().stream()
            .map(each -> JudgedTable.deleting(each, row -> each.id() != 4 && row % 10 == 0))
            .toList();

    List<WrittenFile> written =
        DataFiles.rewrite(
            table.request(sources, version, RewriteMode.AUTO), new ThreadedContext(store));

    assertThat(pages(written.get(0).file()))
        .extracting(PageRecord::getRows)
        .containsExactly(9L, 72_000L, 36_000L, 36_000L, 40_000L, 36_000L, 18L);
    assertSameRows(
        "filter", table.lanceReads(written), JudgedTable.live(table.judge().scan(), sources));
  }

  @Test
  @Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aDamagedPageFailsTheFiltersThatWaitForIt() throws IOException {
    JudgedTable table = tableOf(FileVersion.V2_1, LARGE, LARGE, LARGE);
    List<StoredFragment> sources =
        table.fragments().stream()
            .map(each -> JudgedTable.deleting(each, row -> row == 1))
            .toList();
    DataFile damaged = sources.get(0).files().get(0);
    try (FileChannel file = FileChannel.open(Path.of(damaged.location().toString()), WRITE)) {
      file.write(ByteBuffer.wrap(new byte[] {-1, -1}), pages(damaged).get(0).getBufferPositions(0));
    }

    assertThatThrownBy(
            () ->
                DataFiles.rewrite(
                    table.request(sources, FileVersion.V2_1, RewriteMode.AUTO),
                    new ThreadedContext(store)))
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContaining(damaged.location().name());
  }

  @Test
  void reencodingJoinsEvenLargePagesAndCopyingKeepsEvenSmallOnes() {
    JudgedTable table = tableOf(FileVersion.V2_1, 10, LARGE, 20);

    assertThat(pages(rewrite(table, RewriteMode.REENCODE).get(0).file())).hasSize(1);
    assertThat(pages(rewrite(table, RewriteMode.FORCE_COPY).get(0).file())).hasSize(3);
  }

  @Test
  void aForcedCopyNamesItsObstacleBeforeWriting() {
    JudgedTable table = tableOf(FileVersion.V2_1, 10, 10);
    List<StoredFragment> sources =
        List.of(
            table.fragments().get(0),
            JudgedTable.deleting(table.fragments().get(1), row -> row == 3));

    assertThatThrownBy(
            () ->
                DataFiles.rewrite(
                    table.request(sources, FileVersion.V2_1, RewriteMode.FORCE_COPY), context))
        .hasMessageContaining("fragment 1 has deleted rows");
    assertThat(store.changes()).isZero();
  }

  @Test
  void aSmallFileCostsOneRead() {
    JudgedTable table = tableOf(FileVersion.V2_1, 500, 500, 500);

    rewrite(table, RewriteMode.AUTO);

    assertThat(store.calls(Operation.READ)).isEqualTo(3);
  }

  @ParameterizedTest
  @EnumSource(FileVersion.class)
  void rowsAreSpreadEvenlyOverAsManyFilesAsReachTheTarget(FileVersion version) {
    JudgedTable table = tableOf(version, 900, 900, 1400);
    List<StoredFragment> sources =
        table.fragments().stream()
            .map(fragment -> JudgedTable.deleting(fragment, row -> row % 100 == 99))
            .toList();

    List<WrittenFile> written =
        DataFiles.rewrite(
            new RewriteRequest(
                table.schema(),
                sources,
                version,
                RewriteMode.AUTO,
                1000,
                Long.MAX_VALUE,
                table.dataFolder()),
            context);

    assertThat(written).extracting(WrittenFile::rows).containsExactly(1056L, 1056L, 1056L);
    assertSameRows(
        "split", table.lanceReads(written), JudgedTable.live(table.judge().scan(), sources));
  }

  @Test
  void aFileClosesSoonAfterItReachesTheByteLimit() {
    JudgedTable table = tableOf(FileVersion.V2_1, 9000, 9000, 9000);
    long limit = 60_000;

    List<WrittenFile> written =
        DataFiles.rewrite(
            new RewriteRequest(
                table.schema(),
                table.fragments(),
                FileVersion.V2_1,
                RewriteMode.AUTO,
                1 << 20,
                limit,
                table.dataFolder()),
            context);

    assertThat(written.subList(0, written.size() - 1))
        .hasSizeGreaterThan(2)
        .allSatisfy(file -> assertThat(file.file().size()).isBetween(limit, limit * 3 / 2));
    assertSameRows("capped", table.lanceReads(written), table.judge().scan());
  }

  @Test
  void aTaskWithoutLiveRowsWritesNothing() {
    JudgedTable table = tableOf(FileVersion.V2_1, 5);

    assertThat(
            DataFiles.rewrite(
                table.request(
                    List.of(JudgedTable.deleting(table.fragments().get(0), row -> true)),
                    FileVersion.V2_1,
                    RewriteMode.AUTO),
                context))
        .isEmpty();
  }

  @Test
  void theFingerprintSeesOrderAndEveryRowButNotTheFileVersion() {
    JudgedTable table = tableOf(FileVersion.V2_0, 300, 300);
    List<StoredFragment> sources = table.fragments();
    Function<List<StoredFragment>, String> fingerprint =
        fragments -> DataFiles.fingerprint(table.schema(), fragments, context);
    List<WrittenFile> upgraded =
        DataFiles.rewrite(table.request(sources, FileVersion.V2_2, RewriteMode.AUTO), context);

    assertThat(fingerprint.apply(JudgedTable.asFragments(upgraded)))
        .isEqualTo(fingerprint.apply(sources));
    assertThat(
            Stream.of(
                    sources,
                    List.of(sources.get(1), sources.get(0)),
                    List.of(sources.get(0), JudgedTable.deleting(sources.get(1), row -> row == 7)),
                    List.of(sources.get(0), JudgedTable.deleting(sources.get(1), row -> row == 8)))
                .map(fingerprint))
        .doesNotHaveDuplicates();
  }

  @Test
  void theCheckRefusesAFileWithOtherRowsThanReported() {
    JudgedTable table = tableOf(FileVersion.V2_1, 10, 10);
    WrittenFile file = rewrite(table, RewriteMode.AUTO).get(0);

    assertThatThrownBy(
            () ->
                DataFiles.check(table.schema(), new WrittenFile(file.file(), 21, List.of()), store))
        .hasMessageContainingAll(file.file().location().name(), "has 20 rows, but should have 21");
  }

  private List<WrittenFile> rewrite(JudgedTable table, RewriteMode mode) {
    return DataFiles.rewrite(table.request(table.fragments(), FileVersion.V2_1, mode), context);
  }

  private JudgedTable tableOf(FileVersion version, int... fragmentRows) {
    JudgedTable table = new JudgedTable(folder);
    table.judge().create(version.toString(), Batches.sample(0, fragmentRows[0]));
    for (int i = 1; i < fragmentRows.length; i++) {
      table.judge().append(Batches.sample(i * 1_000_000L, fragmentRows[i]));
    }
    return table;
  }

  private static List<PageRecord> pages(DataFile file) {
    return OpenFile.open(new LocalStore(false), file.location(), 0)
        .columns()
        .get(NAME)
        .getPagesList();
  }

  private static SymbolTable symbols(PageRecord page) {
    return SymbolTable.parse(
            EncodingMessages.layout(page).getMiniBlock().getValues().getFsst().getSymbols())
        .orElseThrow();
  }
}
