package io.laketender.index.lance.internal.fold;

import static io.laketender.core.report.IndexReport.Action.FOLDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.table.lance.LanceOptions;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lance.Ref;
import org.lance.index.IndexOptions;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.scalar.ScalarIndexParams;
import org.lance.ipc.FullTextQuery;

class UnusualTablesTest {
  @TempDir Path folder;

  @Test
  void newRowsThatLackEveryIndexedColumnAreCovered() {
    Path table = folder.resolve("t.lance");
    Tables.indexed(table, Kind.ALL, false).append(Rows.of(List.of(), 5000, 3));

    assertThat(Calls.on(table).index()).allMatch(outcome -> outcome.action() == FOLDED);

    new Answers(table).assertCurrentAndRight(Kind.ALL);
    new Answers(table).assertCurrentAndRightInLanceDb(Kind.ALL);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.1", "2.0"})
  void tablesOfEarlierFileVersionsAreFolded(String fileVersion) {
    List<Kind> kinds = List.of(Kind.NGRAM, Kind.FULL_TEXT);
    Path table = folder.resolve("t.lance");
    LanceJudge judge = LanceJudge.of(table).create(fileVersion, Rows.of(kinds, 0, 500));
    kinds.forEach(kind -> kind.createOn(judge));
    judge.append(Rows.of(kinds, 500, 50)).delete("id % 25 = 3");

    assertThat(Calls.on(table).index()).allMatch(outcome -> outcome.action() == FOLDED);

    new Answers(table).assertCurrentAndRight(kinds);
  }

  /** The words fill more than a page. The limit only turns a deadlock into a failure. */
  @Test
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void aLargeVocabularyIsFoldedOnOneThread() {
    Path table = folder.resolve("t.lance");
    String column = Kind.FULL_TEXT.column();
    Schema schema =
        new Schema(
            List.of(
                Field.nullable("id", MinorType.BIGINT.getType()),
                Field.nullable(column, MinorType.VARCHAR.getType())));
    long[] ids = LongStream.range(5000, 605_000).toArray();
    LanceJudge judge =
        Tables.indexed(table, List.of(Kind.FULL_TEXT), false)
            .append(Batches.of(schema, ids, id -> new Object[] {id, "word" + id}));

    assertThat(Calls.on(table).index(Options.none().with(CommonOptions.NUM_THREADS, 1L)))
        .singleElement()
        .satisfies(outcome -> assertThat(outcome.action()).isEqualTo(FOLDED));

    assertThat(judge.scan(scan -> scan.fullTextQuery(FullTextQuery.match("word24999", column))))
        .extracting(row -> row.get(0))
        .containsExactly(24_999L);
  }

  @Test
  void aBranchGetsItsOwnSegmentAndItsParentNone() {
    List<Kind> kinds = List.of(Kind.BTREE, Kind.IVF_FLAT);
    Path table = folder.resolve("t.lance");
    LanceJudge main = Tables.behind(table, kinds, false);
    main.change(dataset -> dataset.createBranch("trial", Ref.ofMain(dataset.version())).close());
    long version = main.version();

    assertThat(Calls.on(table).index(Options.none().with(LanceOptions.BRANCH, "trial")))
        .allMatch(outcome -> outcome.action() == FOLDED);

    assertThat(main.version()).isEqualTo(version);
    new Answers(table.resolve("tree/trial")).assertCurrentAndRight(kinds);
  }

  @Test
  void aNestedFieldWithAnAwkwardNameIsFolded() {
    Path table = folder.resolve("t.lance");
    String field = "`Outer Part`.`the.key`";
    IndexParams btree =
        IndexParams.builder().setScalarIndexParams(ScalarIndexParams.create("btree")).build();
    LanceJudge judge =
        LanceJudge.of(table)
            .create("2.1", nested(500))
            .change(
                dataset ->
                    dataset.createIndex(
                        IndexOptions.builder(List.of(field), IndexType.BTREE, btree)
                            .withIndexName("é x")
                            .build()))
            .append(nested(50));

    assertThat(Calls.on(table).index()).allMatch(outcome -> outcome.action() == FOLDED);

    assertThat(new Answers(table).statistics("é x").path("num_indexed_rows").asInt())
        .isEqualTo(550);
    assertThat(judge.scan(scan -> scan.filter(field + " = 7"))).hasSize(2);
  }

  private static Batches nested(int rows) {
    List<Field> members =
        List.of(
            Field.nullable("other", MinorType.BIGINT.getType()),
            Field.nullable("the.key", MinorType.BIGINT.getType()));
    Field outer = new Field("Outer Part", FieldType.nullable(new ArrowType.Struct()), members);
    try (VectorSchemaRoot batch =
        VectorSchemaRoot.create(new Schema(List.of(outer)), LanceJudge.ALLOCATOR)) {
      StructVector structs = (StructVector) batch.getVector(0);
      for (int row = 0; row < rows; row++) {
        structs.setIndexDefined(row);
        ((BigIntVector) structs.getChild("the.key")).setSafe(row, row);
      }
      batch.setRowCount(rows);
      return Batches.of(batch);
    }
  }
}
