package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.laketender.core.report.CompactionReport;
import io.laketender.table.lance.internal.layout.FeatureFlag;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.OverlayFile;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import org.apache.arrow.vector.types.pojo.Schema;
import org.assertj.core.util.Files;
import org.roaringbitmap.RoaringBitmap;

/** No release of Lance can commit an overlay, so Lance writes its file and this test names it. */
class OverlaysTest {
  private static final int ROWS = 30;
  private static final int SCORE = 2;

  /**
   * New scores for some rows of the first fragment; a version's overlays need not come in order.
   */
  record Overlay(SortedSet<Integer> offsets, int version, boolean perField) {}

  private Path folder;

  @BeforeTry
  void newFolder() {
    folder = Files.newTemporaryFolder().toPath();
  }

  @AfterTry
  void removeFolder() {
    Files.delete(folder.toFile());
  }

  @Provide
  Arbitrary<List<Overlay>> overlays() {
    return Combinators.combine(
            Arbitraries.integers()
                .between(0, ROWS - 1)
                .set()
                .ofMinSize(1)
                .ofMaxSize(ROWS)
                .map(TreeSet::new),
            Arbitraries.integers().between(1, 3),
            Arbitraries.of(true, false))
        .as(Overlay::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(4);
  }

  @Property(tries = 20, seed = "1", shrinking = ShrinkingMode.OFF)
  void theNewestValueOfEachLiveCellIsFoldedInOnceTheLimitIsPassed(
      @ForAll("overlays") List<Overlay> overlays, @ForAll @IntRange(max = 3) int limit)
      throws IOException {
    Path table = folder.resolve("table");
    LanceJudge lance = Tables.withFragments(table, ROWS, ROWS).delete("id = 4");
    List<List<Object>> expected = lance.scan();
    for (int i = 0; i < overlays.size(); i++) {
      attach(table, overlays.get(i), i);
    }
    IntStream.range(0, overlays.size())
        .boxed()
        .sorted(Comparator.comparing(i -> overlays.get(i).version()))
        .forEach(
            i ->
                expected.stream()
                    .filter(
                        row -> overlays.get(i).offsets().contains(((Long) row.get(0)).intValue()))
                    .forEach(row -> row.set(SCORE, score(i, (Long) row.get(0)))));

    CompactionReport.Table report =
        Runs.LOCAL.compact(
            table, "target_rows_per_fragment=" + ROWS, "max_overlays_per_fragment=" + limit);

    assertThat(report.rewrites()).hasSize(overlays.size() > limit ? 1 : 0);
    Runs.LOCAL.compact(table, "check_rows=true");
    assertThat(Tables.byId(lance.scanAndTake())).isEqualTo(expected);
  }

  private static Double score(int overlay, long offset) {
    return (overlay + offset) % 4 == 0 ? null : 1000.0 * (overlay + 1) + offset;
  }

  private void attach(Path table, Overlay overlay, int number) throws IOException {
    Path scratch = folder.resolve("overlay" + number);
    Schema schema = new Schema(List.of(Batches.SAMPLE_SCHEMA.findField("score")));
    long[] offsets = overlay.offsets().stream().mapToLong(offset -> offset).toArray();
    LanceJudge.of(scratch)
        .create("2.1", Batches.of(schema, offsets, offset -> new Object[] {score(number, offset)}));
    FileEntry file = Manifests.readLatest(scratch).getFragments(0).getFiles(0);
    java.nio.file.Files.move(
        scratch.resolve("data/" + file.getPath()), table.resolve("data/" + file.getPath()));

    RoaringBitmap bitmap = new RoaringBitmap();
    overlay.offsets().forEach(bitmap::add);
    ByteBuffer serialized = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
    bitmap.serialize(serialized);
    OverlayFile.Builder entry =
        OverlayFile.newBuilder()
            .setDataFile(file.toBuilder().setFields(0, SCORE))
            .setCommittedVersion(overlay.version());
    if (overlay.perField()) {
      entry.getFieldOffsetsBuilder().addBitmaps(ByteString.copyFrom(serialized.array()));
    } else {
      entry.setSharedOffsets(ByteString.copyFrom(serialized.array()));
    }
    Manifests.amendLatest(
        table,
        manifest -> {
          manifest.getFragmentsBuilder(0).addOverlays(entry);
          FeatureFlag.OVERLAYS.set(manifest, true);
        });
  }
}
