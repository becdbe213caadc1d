package io.laketender.format.lance;

import static io.laketender.format.lance.JudgedTable.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.CountingStore;
import io.laketender.testkit.Operation;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Deleted rows leave a page of vectors without it being decoded. */
class PageCutTest {
  private static final int DIMENSION = 256;
  private static final int VECTOR_BYTES = 4 * DIMENSION;
  private static final int ROWS = 2500;

  private final CountingStore store = new CountingStore(new LocalStore(false));
  @TempDir Path folder;

  enum Nulls {
    NONE,
    VECTORS,
    ITEMS,
    EVERY_LIVE_VECTOR
  }

  @ParameterizedTest
  @CsvSource({
    "V2_1,NONE", "V2_1,VECTORS", "V2_1,ITEMS", "V2_1,EVERY_LIVE_VECTOR",
    "V2_2,NONE", "V2_2,VECTORS", "V2_2,ITEMS", "V2_2,EVERY_LIVE_VECTOR"
  })
  void theStoreCopiesTheLiveRuns(FileVersion version, Nulls nulls) {
    JudgedTable table = tableOf(version, nulls, 2);
    List<StoredFragment> sources = deleting(table, row -> row % 7 == 0 || row == ROWS - 1);

    List<WrittenFile> written = rewrite(table.request(sources, version, RewriteMode.AUTO));

    assertThat(store.bytes(Operation.READ)).isLessThan(ROWS * VECTOR_BYTES / 10);
    assertSameRows(
        "cut", table.lanceReads(written), JudgedTable.live(table.judge().scan(), sources));
  }

  @Test
  void aPageThatWasCutCanBeCutAgainAndSplitBetweenFiles() {
    JudgedTable table = tableOf(FileVersion.V2_1, Nulls.VECTORS, 3);
    List<StoredFragment> original = deleting(table, row -> row % 50 == 0);
    table.replaceWith(rewrite(table.request(original, FileVersion.V2_1, RewriteMode.AUTO)));
    List<StoredFragment> sources = deleting(table, row -> row % 100 == 3);
    store.reset();

    List<WrittenFile> written =
        rewrite(
            new RewriteRequest(
                table.schema(),
                sources,
                FileVersion.V2_1,
                RewriteMode.AUTO,
                3500,
                Long.MAX_VALUE,
                table.dataFolder()));

    assertThat(written).hasSize(2);
    assertThat(store.bytes(Operation.READ)).isLessThan(ROWS * VECTOR_BYTES / 10);
    assertSameRows(
        "split", table.lanceReads(written), JudgedTable.live(table.judge().scan(), sources));
  }

  @Test
  void aPageOfShortRunsIsDecodedAndKeepsItsPlaceAmongCutOnes() {
    JudgedTable table = tableOf(FileVersion.V2_1, Nulls.NONE, 3);
    List<StoredFragment> sources =
        table.fragments().stream()
            .map(each -> JudgedTable.deleting(each, row -> row % (each.id() == 1 ? 2 : 9) == 0))
            .toList();

    List<WrittenFile> written = rewrite(table.request(sources, FileVersion.V2_1, RewriteMode.AUTO));

    assertThat(store.bytes(Operation.READ) / (ROWS * VECTOR_BYTES)).as("pages read").isOne();
    assertSameRows(
        "mixed", table.lanceReads(written), JudgedTable.live(table.judge().scan(), sources));
  }

  private List<WrittenFile> rewrite(RewriteRequest request) {
    return DataFiles.rewrite(request, new ThreadedContext(store));
  }

  private static List<StoredFragment> deleting(JudgedTable table, IntPredicate doomed) {
    return table.fragments().stream().map(each -> JudgedTable.deleting(each, doomed)).toList();
  }

  private JudgedTable tableOf(FileVersion version, Nulls nulls, int fragments) {
    JudgedTable table = new JudgedTable(folder);
    table.judge().create(version.toString(), vectors(0, nulls));
    for (int fragment = 1; fragment < fragments; fragment++) {
      table.judge().append(vectors(fragment, nulls));
    }
    return table;
  }

  static Batches vectors(int fragment, Nulls nulls) {
    Field field =
        new Field(
            "vector",
            FieldType.nullable(new ArrowType.FixedSizeList(DIMENSION)),
            List.of(Field.nullable("item", new ArrowType.Int(32, true))));
    try (VectorSchemaRoot batch =
        VectorSchemaRoot.create(new Schema(List.of(field)), LanceJudge.ALLOCATOR)) {
      FixedSizeListVector vectors = (FixedSizeListVector) batch.getVector(0);
      IntVector items = (IntVector) vectors.getDataVector();
      IntStream.range(0, ROWS)
          .filter(row -> nulls != Nulls.VECTORS || row % 5 != 0)
          .filter(row -> nulls != Nulls.EVERY_LIVE_VECTOR || row % 7 == 0)
          .forEach(vectors::setNotNull);
      IntStream.range(0, ROWS * DIMENSION)
          .filter(item -> nulls != Nulls.ITEMS || item % 301 != 0)
          .forEach(item -> items.setSafe(item, fragment * ROWS * DIMENSION + item));
      batch.setRowCount(ROWS);
      return Batches.of(batch);
    }
  }
}
