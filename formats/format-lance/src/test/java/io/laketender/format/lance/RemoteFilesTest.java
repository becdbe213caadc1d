package io.laketender.format.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.RowOrder;
import io.laketender.core.storage.Location;
import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.rewrite.RowDigest;
import io.laketender.format.lance.internal.rewrite.SortedRewrite;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.CountingStore;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.Batches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Over a network, a rewrite makes few requests and leaves pages that cost their readers few. */
class RemoteFilesTest {
  private static final Location BUCKET = Location.parse("memory://bucket/data");
  private static final int FRAGMENTS = 3;
  private static final int ROWS = 60_000;
  private static final Schema SCHEMA =
      new Schema(
          List.of(
              Field.notNullable("id", new ArrowType.Int(64, true)),
              Field.notNullable("a", ArrowType.Utf8.INSTANCE),
              Field.notNullable("b", new ArrowType.Int(64, true))));

  private final InMemoryStore bucket = new InMemoryStore();
  private final CountingStore store = new CountingStore(bucket);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {7, Integer.MAX_VALUE})
  void eachSourceCostsTwoRequestsAndEachColumnBecomesOnePage(int deleteEvery) throws IOException {
    JudgedTable table = tableOf(RemoteFilesTest::rows);
    List<StoredFragment> sources = new ArrayList<>();
    for (StoredFragment local : table.fragments()) {
      assertThat(local.files().get(0).size())
          .as("too large to be fetched whole")
          .isGreaterThan(1 << 20);
      sources.add(JudgedTable.deleting(uploaded(local), row -> (row + 1) % deleteEvery == 0));
    }

    WrittenFile written = rewrite(table, sources);

    assertThat(store.calls(Operation.READ)).isEqualTo(2 * FRAGMENTS);
    assertThat(OpenFile.open(bucket, written.file().location(), 0).columns())
        .extracting(column -> column.getPagesCount())
        .containsExactly(1, 1, 1);
    JudgedTable.assertSameRows(
        "remote",
        table.lanceReads(List.of(downloaded(written, table))),
        JudgedTable.live(table.judge().scan(), sources));
  }

  @ParameterizedTest
  @CsvSource({"NONE, 1", "VECTORS, 3", "ITEMS, 1"})
  void copiedPagesOfVectorsBecomeOneUnlessPaddingLiesBetween(PageCutTest.Nulls nulls, int pages)
      throws IOException {
    JudgedTable table = tableOf(fragment -> PageCutTest.vectors(fragment, nulls));
    List<StoredFragment> sources = uploaded(table);

    WrittenFile written = rewrite(table, sources);

    assertThat(OpenFile.open(bucket, written.file().location(), 0).columns().get(0).getPagesCount())
        .isEqualTo(pages);
    JudgedTable.assertSameRows(
        "joined", table.lanceReads(List.of(downloaded(written, table))), table.judge().scan());
  }

  @Test
  void aSourceThatSpansNewFilesKeepsItsPagesUntilItsLastRow() throws IOException {
    JudgedTable table = tableOf(RemoteFilesTest::rows);
    List<StoredFragment> sources = uploaded(table);

    List<WrittenFile> copies = new ArrayList<>();
    for (WrittenFile written : rewrite(table, sources, ROWS * 3 / 7)) {
      copies.add(downloaded(written, table));
    }

    assertThat(copies).hasSize(7);
    assertThat(store.calls(Operation.READ)).isEqualTo(2 * FRAGMENTS);
    JudgedTable.assertSameRows("split", table.lanceReads(copies), table.judge().scan());
  }

  @Test
  void aSortAndEachDigestCostTwoRequestsForEachSource() throws IOException {
    JudgedTable table = tableOf(RemoteFilesTest::rows);
    List<StoredFragment> sources = uploaded(table);
    ThreadedContext context = new ThreadedContext(store);
    List<Leaf> leaves = TableSchema.of(table.schema()).leaves();

    List<WrittenFile> sorted =
        new SortedRewrite(request(table, sources, 1 << 20), RowOrder.sortedBy("id desc"), context)
            .run(ordinal -> {});

    assertThat(store.calls(Operation.READ)).isEqualTo(2 * FRAGMENTS);
    List<List<Object>> descending = new ArrayList<>(table.judge().scan());
    Collections.reverse(descending);
    JudgedTable.assertSameRows(
        "sorted", table.lanceReads(List.of(downloaded(sorted.get(0), table))), descending);

    ThreadedContext local = new ThreadedContext(new LocalStore(false));
    assertThat(RowDigest.of(leaves, sources, context))
        .isEqualTo(RowDigest.of(leaves, table.fragments(), local));
    assertThat(DataFiles.fingerprint(table.schema(), sources, context))
        .isEqualTo(DataFiles.fingerprint(table.schema(), table.fragments(), local));
    assertThat(store.calls(Operation.READ)).isEqualTo(3 * 2 * FRAGMENTS);
  }

  private JudgedTable tableOf(IntFunction<Batches> fragments) {
    JudgedTable table = new JudgedTable(folder);
    table.judge().create("2.1", fragments.apply(0));
    for (int fragment = 1; fragment < FRAGMENTS; fragment++) {
      table.judge().append(fragments.apply(fragment));
    }
    return table;
  }

  private WrittenFile rewrite(JudgedTable table, List<StoredFragment> sources) {
    return rewrite(table, sources, 1 << 20).get(0);
  }

  private List<WrittenFile> rewrite(JudgedTable table, List<StoredFragment> sources, int fileRows) {
    return DataFiles.rewrite(request(table, sources, fileRows), new ThreadedContext(store));
  }

  private static RewriteRequest request(
      JudgedTable table, List<StoredFragment> sources, int fileRows) {
    return new RewriteRequest(
        table.schema(),
        sources,
        FileVersion.V2_1,
        RewriteMode.AUTO,
        fileRows,
        Long.MAX_VALUE,
        BUCKET);
  }

  private static Batches rows(int fragment) {
    Random random = new Random(fragment);
    return Batches.of(
        SCHEMA,
        LongStream.range(0, ROWS).map(row -> row + (long) fragment * ROWS).toArray(),
        id -> new Object[] {id, Long.toHexString(random.nextLong()), random.nextLong()});
  }

  private List<StoredFragment> uploaded(JudgedTable table) throws IOException {
    List<StoredFragment> sources = new ArrayList<>();
    for (StoredFragment local : table.fragments()) {
      sources.add(uploaded(local));
    }
    return sources;
  }

  private StoredFragment uploaded(StoredFragment local) throws IOException {
    DataFile file = local.files().get(0);
    Location remote = BUCKET.resolve(file.location().name());
    bucket.put(remote, Files.readAllBytes(folder.resolve("data").resolve(remote.name())));
    return StoredFragment.of(local.id(), local.rows(), at(remote, file));
  }

  private WrittenFile downloaded(WrittenFile remote, JudgedTable table) throws IOException {
    String name = remote.file().location().name();
    Files.write(folder.resolve("data").resolve(name), bucket.readAll(remote.file().location()));
    return new WrittenFile(
        at(table.dataFolder().resolve(name), remote.file()), remote.rows(), List.of());
  }

  private static DataFile at(Location location, DataFile file) {
    return new DataFile(
        location, file.size(), file.version(), file.fieldIds(), file.columnIndices());
  }
}
