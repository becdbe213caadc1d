package io.laketender.index.lance.internal.remap;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.laketender.core.storage.Location;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.DamagedSegments;
import io.laketender.table.lance.IndexRemapMode;
import io.laketender.table.lance.index.RemapSettings;
import io.laketender.table.lance.index.ReuseIndex;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FragmentReuse;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** A remap of damaged files succeeds, or fails with the file's name. */
class DamagedFilesTest {
  private static final int NEW_FRAGMENT = 1000;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"index_scalar", "index_fts", "index_ivf_pq", "index_ivf_rq", "index_ivf_hnsw_sq"})
  void filesByALaterLance(String fixture) throws Exception {
    new DamagedSegments(LanceFixtures.copy(fixture, folder))
        .areReadOrNamedBy(DamagedFilesTest::remap);
  }

  @Test
  void filesOfVersionTwoPointZero() throws Exception {
    Path table = folder.resolve("t.lance");
    LanceJudge lance = LanceJudge.of(table).create("2.0", Corpus.rows(0, 100));
    List.of("sorted_text", "labels", "ngram").forEach(column -> Corpus.index(lance, column));

    new DamagedSegments(table).areReadOrNamedBy(DamagedFilesTest::remap);
  }

  @Test
  void aGroupOfTheReuseIndex() {
    TableIndexes indexes = Runs.indexes(LanceFixtures.copy("index_scalar_deferred", folder));
    Location manifest = indexes.head().file().location();
    FragmentReuse.Group valid = indexes.deferredGroups().get(0);
    FragmentReuse.Group.Builder inflated = valid.toBuilder();
    inflated.getOldFragmentsBuilder(0).setPhysicalRows(Integer.MAX_VALUE);

    assertThat(firstRowAfter(inflated.build(), manifest)).isEqualTo(firstRowAfter(valid, manifest));
    assertThat(
            DamagedSegments.refusals(
                valid.getKeptAddresses().toByteArray(),
                manifest,
                kept ->
                    firstRowAfter(
                        valid.toBuilder().setKeptAddresses(ByteString.copyFrom(kept)).build(),
                        manifest)))
        .isPositive();
  }

  private static long firstRowAfter(FragmentReuse.Group group, Location manifest) {
    return new RowMoves(List.of(MovedGroup.of(group, manifest)), IndexRemapMode.COMPACT, 0)
        .into(ReuseIndex.ids(group.getNewFragmentsList()), NEW_FRAGMENT)
        .apply(AddressMap.address(group.getOldFragments(0).getId(), 1));
  }

  /** Moves the first fragment, less two of its rows. */
  private static void remap(Environment environment, TableIndexes indexes, IndexSegment segment) {
    DataFragment first = indexes.head().manifest().getFragments(0);
    MovedGroup move =
        new MovedGroup(
            List.of(fragment(first.getId(), first.getPhysicalRows())),
            List.of(RoaringBitmap.bitmapOf(1, 5)),
            List.of(fragment(NEW_FRAGMENT, first.getPhysicalRows() - 2)),
            IntUnaryOperator.identity());
    RoaringBitmap coverage = indexes.coverage(segment);
    coverage.remove((int) first.getId());
    coverage.add(NEW_FRAGMENT);
    new Segments(environment, indexes).layoutOf(segment).mayNameAnyOf(new RoaringBitmap());
    NewFolders folders = new NewFolders(environment.store());
    try {
      new Remapper(
              environment, new RemapSettings(IndexRemapMode.DIRECT, 1, () -> {}, Map.of()), folders)
          .run(
              indexes,
              List.of(new Remapper.Job(segment, coverage)),
              List.of(move),
              NEW_FRAGMENT + 1);
    } finally {
      folders.discardAllBut(List.of());
    }
  }

  private static FragmentReuse.Fragment fragment(long id, long rows) {
    return FragmentReuse.Fragment.newBuilder().setId(id).setPhysicalRows(rows).build();
  }
}
