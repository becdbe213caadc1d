package io.laketender.index.lance.internal.remap;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.IndexHealth;
import io.laketender.core.report.IndexReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.internal.layout.Bitmaps;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.VersionWriter;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.Transaction;
import io.laketender.testkit.CountingStore;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.lance.Ref;
import org.lance.index.IndexOptions;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.scalar.ScalarIndexParams;
import org.lance.ipc.ScanOptions;
import org.roaringbitmap.RoaringBitmap;

/** Indexes that are not understood, damaged, outdated by overlays, or kept somewhere else. */
class UnusualIndexesTest {
  @TempDir Path folder;

  static Stream<Arguments> strangeEntries() {
    return Stream.of(
        strange(
            "its kind '/acme.Trie' is unknown",
            entry -> entry.getDetailsBuilder().setTypeUrl("/acme.Trie")),
        strange("from a later Lance", entry -> entry.setIndexVersion(7)),
        strange("does not say which fragments", IndexSegment.Builder::clearFragmentBitmap),
        strange(
            "nulls.lance is of an unknown kind",
            entry -> entry.addFilesBuilder().setPath("nulls.lance").setSizeBytes(1)),
        strange("one of its files is missing", entry -> entry.setUuid(SegmentEntries.freshUuid())));
  }

  private static Arguments strange(String reason, Consumer<IndexSegment.Builder> change) {
    return Arguments.of(reason, change);
  }

  @ParameterizedTest
  @MethodSource("strangeEntries")
  void anIndexThatIsNotUnderstoodKeepsItsFragmentsOutOfThePlan(
      String reason, Consumer<IndexSegment.Builder> change) {
    Path table = LanceFixtures.copy("index_scalar", folder);
    amendFirstIndex(table, change);
    List<IndexSegment> before = Runs.indexes(table).entries();

    CompactionReport.Table report = Runs.LOCAL.compact(table);

    assertThat(report.skips())
        .singleElement()
        .satisfies(
            skip -> {
              assertThat(skip.reason()).contains("key_idx", reason);
              assertThat(skip.fragmentIds()).startsWith(0L, 1L, 2L);
            });
    assertThat(Runs.indexes(table).entries()).isEqualTo(before);
  }

  @Test
  void theReuseIndexStaysWhileAnUnknownIndexMayNeedIt() {
    Path table = LanceFixtures.copy("index_scalar_deferred", folder);
    amendFirstIndex(table, entry -> entry.getDetailsBuilder().setTypeUrl("/acme.Trie"));

    assertThat(Runs.LOCAL.catchUp(table))
        .singleElement()
        .satisfies(
            index -> {
              assertThat(index.action()).isEqualTo(IndexReport.Action.SKIPPED);
              assertThat(index.detail()).contains("key_idx cannot catch up");
            });
    assertThat(Runs.indexes(table).deferred()).hasSize(1);
  }

  @Test
  void aDamagedIndexFailsTheCommitAndLeavesNothingBehind() throws IOException {
    Path table = LanceFixtures.copy("index_scalar", folder);
    TableIndexes indexes = Runs.indexes(table);
    Path file =
        Path.of(
            indexes
                .folderOf(indexes.byName().get("kind_idx").get(0))
                .resolve("bitmap_page_lookup.lance")
                .toString());
    byte[] content = Files.readAllBytes(file);
    Arrays.fill(content, 0, content.length / 2, (byte) 0x7F);
    Files.write(file, content);
    List<ObjectInfo> before = Listings.all(Runs.LOCAL.store(), Location.of(table));

    CompactionReport report = Runs.LOCAL.call(table, opened -> opened.compact(Options.none()));

    assertThat(report.failures())
        .singleElement()
        .satisfies(failure -> assertThat(failure.cause()).hasMessageContaining(file.toString()));
    assertThat(Listings.all(Runs.LOCAL.store(), Location.of(table)))
        .containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void aDryRunOfTheCatchUpWritesNothing() {
    Path table = LanceFixtures.copy("index_scalar_deferred", folder);
    CountingStore store = new CountingStore(Runs.LOCAL.store());

    List<IndexReport.Index> forecast = new Runs(store).catchUp(table, "dry_run=true");

    assertThat(store.changes()).isZero();
    assertThat(forecast).hasSize(3).isEqualTo(Runs.LOCAL.catchUp(table));
  }

  @Test
  void theStoredConfigCanDeferTheRemap() {
    Path table = LanceFixtures.copy("index_scalar", folder);
    Map<String, String> config =
        Map.of(
            "lance.compaction.defer_index_remap",
            "true",
            "lance.compaction.index_remap_mode",
            "compact");
    Runs.LOCAL.call(table, opened -> opened.updateConfig(config, Set.of(), Options.none()));

    Runs.LOCAL.compact(table);

    assertThat(Runs.LOCAL.health(table)).hasSize(3).allMatch(IndexHealth::pendingRemap);
  }

  @Test
  void deferringIsRefusedWithStableRowIds() {
    Path table = LanceFixtures.copy("stable_row_ids_indexed", folder);

    CompactionReport report =
        Runs.LOCAL.call(table, opened -> opened.compact(Runs.options("defer_index_remap=true")));

    assertThat(report.failures().get(0).cause()).hasMessageContaining("no remap to defer");
  }

  @Test
  void aLargeReuseIndexGoesIntoAFileOfItsOwn() {
    Path table = folder.resolve("t.lance");
    Schema schema =
        new Schema(
            List.of(
                Field.notNullable("id", MinorType.BIGINT.getType()),
                Field.nullable("bitmap", MinorType.INT.getType())));
    LanceJudge lance =
        LanceJudge.of(table)
            .create(
                "2.1",
                Batches.of(
                    schema,
                    LongStream.range(0, 1_800_000).toArray(),
                    id -> new Object[] {id, (int) (id / 1000)}));
    Corpus.index(lance, "bitmap");
    lance.delete("id % 3 = 0");
    List<List<Object>> expected = lance.scan(scan -> scan.filter("bitmap IN (7, 1700)"));

    Runs.LOCAL.compact(table, "defer_index_remap=true");
    Runs.LOCAL.call(
        table, opened -> opened.cleanup(Runs.options("older_than=0", "delete_unverified=true")));

    TableIndexes indexes = Runs.indexes(table);
    assertThat(Path.of(indexes.folderOf(indexes.reuseEntry().orElseThrow()).toString()))
        .isNotEmptyDirectory();
    assertThat(lance.scan(scan -> scan.filter("bitmap IN (7, 1700)")))
        .hasSize(1334)
        .isEqualTo(expected);
    Runs.LOCAL.catchUp(table);
    assertThat(lance.scan(scan -> scan.filter("bitmap IN (7, 1700)"))).isEqualTo(expected);
  }

  @Test
  void theIndexesOfAShallowCloneAreRemappedIntoItsOwnFolder() {
    Path source = Corpus.neglected(folder.resolve("source.lance"), "btree", "text");
    Path clone = folder.resolve("clone.lance");
    LanceJudge.of(source)
        .change(
            dataset ->
                dataset.shallowClone(clone.toString(), Ref.ofMain(dataset.version())).close());

    Runs.LOCAL.compact(clone, Corpus.TARGET);

    assertThat(Runs.indexes(clone).segments()).hasSize(2).noneMatch(IndexSegment::hasBaseId);
    assertThat(Runs.unusedFolders(source)).isEmpty();
    new Exam(Exam.Judge.LANCE_CORE, source).passes(clone);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aJsonIndexIsRemappedAsTheKindInsideIt(boolean defer) {
    Path table = folder.resolve("t.lance");
    FieldType json =
        new FieldType(
            true, MinorType.VARCHAR.getType(), null, Map.of("ARROW:extension:name", "arrow.json"));
    Schema schema =
        new Schema(
            List.of(
                Field.notNullable("id", MinorType.BIGINT.getType()), new Field("doc", json, null)));
    LanceJudge lance =
        LanceJudge.of(table)
            .create(
                "2.1",
                Batches.of(
                    schema,
                    LongStream.range(0, 300).toArray(),
                    id -> new Object[] {id, "{\"k\": " + id % 100 + "}"}));
    ScalarIndexParams inner =
        ScalarIndexParams.create("json", "{\"target_index_type\": \"btree\", \"path\": \"k\"}");
    IndexParams parameters = IndexParams.builder().setScalarIndexParams(inner).build();
    lance.change(
        dataset ->
            dataset.createIndex(
                IndexOptions.builder(List.of("doc"), IndexType.SCALAR, parameters).build()));
    lance.delete("id % 3 = 0");
    UnaryOperator<ScanOptions.Builder> query =
        scan -> scan.filter("json_get_int(doc, 'k') = 7").columns(List.of("id"));

    assertThat(Runs.LOCAL.compact(table, "defer_index_remap=" + defer).rewrites()).hasSize(1);

    assertThat(lance.scan(query)).containsExactly(List.of(7L), List.of(107L));
    Runs.LOCAL.catchUp(table);
    assertThat(Runs.LOCAL.health(table))
        .containsExactly(new IndexHealth("doc_idx", "json", 200, 0, 1, false));
    assertThat(lance.scan(query)).containsExactly(List.of(7L), List.of(107L));
  }

  @Test
  void theIndexesOfATableOfTheFirstFileVersionAreRemapped() {
    Path table = folder.resolve("t.lance");
    Schema schema =
        new Schema(
            List.of(
                Field.notNullable("id", MinorType.BIGINT.getType()),
                Field.nullable("btree", MinorType.INT.getType())));
    LanceJudge lance =
        LanceJudge.of(table)
            .create(
                "0.1",
                Batches.of(
                    schema,
                    LongStream.range(0, 9000).toArray(),
                    id -> new Object[] {id, (int) (id % 101)}));
    Corpus.index(lance, "btree");
    lance.delete("id % 3 = 0");

    assertThat(Runs.LOCAL.compact(table).rewrites()).hasSize(1);

    new Exam(Exam.Judge.LANCE_CORE, table).passes(table);
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false"})
  void aMergedOverlayTakesItsFragmentOutOfTheIndexThatItOutdated(boolean stable, boolean defer)
      throws IOException {
    Path table = folder.resolve("t.lance");
    LanceJudge lance = Corpus.start(table, "2.1", stable);
    Stream.of("btree", "bitmap").forEach(column -> Corpus.index(lance, column));
    Corpus.neglect(lance);
    overlayFirstValueOfSecondFragment(table);

    CompactionReport.Table report =
        Runs.LOCAL.compact(table, Corpus.TARGET, "defer_index_remap=" + defer);

    assertThat(report.warnings())
        .anyMatch(warning -> warning.contains("btree_idx no longer covers"));
    assertThat(Runs.LOCAL.health(table))
        .extracting(IndexHealth::unindexedRows)
        .containsExactly(200L, 1400L);
    assertThat(lance.scan(scan -> scan.filter("btree < 0").columns(List.of("id"))))
        .containsExactly(List.of(1200L));
    assertThat(
            lance.scan(scan -> scan.filter("btree = " + 1200 * 7919 % 3001).columns(List.of("id"))))
        .doesNotContain(List.of(1200L));
    Exam exam = new Exam(Exam.Judge.LANCE_CORE, table);
    exam.passes(table);

    // The old value must not come back when its row is indexed again.
    Runs.LOCAL.call(table, opened -> opened.index(Options.none()));
    assertThat(Runs.LOCAL.health(table)).allMatch(index -> index.unindexedRows() == 0);
    assertThat(lance.scan(scan -> scan.filter("btree >= 0 AND id = 1200"))).isEmpty();
  }

  /** No release of Lance can commit an overlay, so Lance writes its file and this names it. */
  private void overlayFirstValueOfSecondFragment(Path table) throws IOException {
    Path scratch = folder.resolve("overlay");
    Schema schema = new Schema(List.of(Field.nullable("btree", MinorType.INT.getType())));
    LanceJudge.of(scratch).create("2.1", Batches.of(schema, new long[1], id -> new Object[] {-1}));
    FileEntry file = Runs.indexes(scratch).head().manifest().getFragments(0).getFiles(0);
    Files.move(scratch.resolve("data/" + file.getPath()), table.resolve("data/" + file.getPath()));
    TableIndexes indexes = Runs.indexes(table);
    Manifest.Builder manifest = indexes.head().manifest().toBuilder();
    manifest
        .getFragmentsBuilder(1)
        .addOverlaysBuilder()
        .setDataFile(
            file.toBuilder().setFields(0, indexes.byName().get("btree_idx").get(0).getFields(0)))
        .setSharedOffsets(Bitmaps.encode(RoaringBitmap.bitmapOf(0)))
        .setCommittedVersion(manifest.getVersion() + 1);
    commit(indexes, manifest, indexes.entries());
  }

  private static void amendFirstIndex(Path table, Consumer<IndexSegment.Builder> change) {
    TableIndexes indexes = Runs.indexes(table);
    List<IndexSegment> entries = new ArrayList<>(indexes.entries());
    IndexSegment.Builder first = entries.get(0).toBuilder();
    change.accept(first);
    entries.set(0, first.build());
    commit(indexes, indexes.head().manifest().toBuilder(), entries);
  }

  private static void commit(
      TableIndexes basis, Manifest.Builder manifest, List<IndexSegment> entries) {
    new VersionWriter(Runs.LOCAL.store(), Clock.systemUTC(), basis.head().listing().table())
        .append(
            basis.head(),
            manifest,
            Transaction.newBuilder().setAppend(Transaction.Append.getDefaultInstance()),
            entries);
  }
}
