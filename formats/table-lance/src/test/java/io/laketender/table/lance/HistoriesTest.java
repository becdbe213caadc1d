package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.assertj.core.util.Files;
import org.lance.WriteParams.WriteMode;
import org.lance.schema.ColumnAlteration;
import org.lance.schema.SqlExpressions;

/** Random changes by Lance, with maintenance in between that must never change what Lance reads. */
class HistoriesTest {
  enum Kind {
    APPEND,
    DELETE,
    UPDATE_ROWS,
    UPDATE_COLUMN,
    ADD_COLUMN,
    ADD_NULL_COLUMN,
    DROP_COLUMN,
    RENAME_COLUMN,
    COMPACT_BY_LANCE,
    MAINTAIN
  }

  record Step(Kind kind, int number) {}

  private Path table;
  private LanceJudge lance;
  private boolean stableRowIds;
  private long nextId;
  private int names;

  @BeforeTry
  void newFolder() {
    table = Files.newTemporaryFolder().toPath();
    nextId = 60;
  }

  @AfterTry
  void removeFolder() {
    Files.delete(table.toFile());
  }

  @Provide
  Arbitrary<List<Step>> steps() {
    Arbitrary<Kind> kinds =
        Arbitraries.oneOf(
            Arbitraries.of(Kind.class),
            Arbitraries.of(Kind.class),
            Arbitraries.of(Kind.APPEND, Kind.DELETE, Kind.MAINTAIN));
    return Combinators.combine(kinds, Arbitraries.integers().between(0, 119))
        .as(Step::new)
        .list()
        .ofSize(10);
  }

  @Provide
  Arbitrary<String> fileVersions() {
    return Arbitraries.of("2.0", "2.1", "2.2");
  }

  @Property(tries = 24, seed = "1", shrinking = ShrinkingMode.OFF)
  void maintenanceChangesNoVersionThatItKeeps(
      @ForAll("fileVersions") String fileVersion,
      @ForAll boolean stable,
      @ForAll("steps") List<Step> steps) {
    stableRowIds = stable;
    lance =
        LanceJudge.of(table)
            .write(
                Batches.sample(0, 60),
                writer ->
                    writer
                        .mode(WriteMode.CREATE)
                        .dataStorageVersion(fileVersion)
                        .enableStableRowIds(stable)
                        .maxRowsPerFile(25));

    steps.forEach(this::take);

    maintain(steps.get(0).number());
  }

  private void take(Step step) {
    int number = step.number();
    List<Field> fields = lance.read(dataset -> dataset.getSchema().getFields());
    Field last = fields.get(fields.size() - 1);
    Field chosen = fields.get(1 + number % (fields.size() - 1));
    long[] someIds = LongStream.range(0, nextId).filter(id -> id % (2 + number % 9) == 0).toArray();
    switch (step.kind()) {
      case APPEND ->
          lance.append(rows(fields, LongStream.range(nextId, nextId += 1 + number).toArray()));
      case DELETE ->
          lance.delete(
              number % 3 == 0
                  ? "id BETWEEN " + (number + 1) + " AND " + (number + 40)
                  : "id % " + (2 + number) + " = 1");
      case UPDATE_ROWS -> lance.update(rows(fields, someIds));
      case UPDATE_COLUMN -> lance.update(rows(List.of(fields.get(0), last), someIds));
      case ADD_COLUMN ->
          lance.change(
              dataset ->
                  dataset.addColumns(
                      new SqlExpressions.Builder()
                          .withExpression(newName(), "id * " + number)
                          .build(),
                      Optional.empty()));
      case ADD_NULL_COLUMN ->
          lance.change(
              dataset ->
                  dataset.addColumns(
                      List.of(Field.nullable(newName(), MinorType.VARCHAR.getType()))));
      case DROP_COLUMN -> {
        if (fields.size() > 2) {
          lance.change(dataset -> dataset.dropColumns(List.of(chosen.getName())));
        }
      }
      case RENAME_COLUMN ->
          lance.change(
              dataset ->
                  dataset.alterColumns(
                      List.of(
                          new ColumnAlteration.Builder(chosen.getName())
                              .rename(newName())
                              .build())));
      case COMPACT_BY_LANCE -> lance.compact();
      case MAINTAIN -> maintain(number);
    }
  }

  private void maintain(int number) {
    Map<Long, List<List<Object>>> history = Tables.history(lance);
    List<List<Object>> rows = Tables.byId(history.get(lance.version()));
    List<List<Object>> lineage = stableRowIds ? StableRowIdsTest.lineage(lance) : List.of();
    long version = lance.version();

    Runs.LOCAL.optimize(
        table,
        "compaction_mode=" + List.of("auto", "reencode", "try_binary_copy").get(number % 3),
        "target_rows_per_fragment=" + (number % 2 == 0 ? 1000 : 30 + number),
        "retain_versions=" + (1 + number % 4),
        "delete_unverified=true");

    Map<Long, List<List<Object>>> after = Tables.history(lance);
    assertThat(Tables.byId(after.get(lance.version()))).isEqualTo(rows);
    after.remove(version + 1);
    assertThat(history).containsAllEntriesOf(after);
    assertThat(Tables.files(table.resolve("data")).keySet())
        .isEqualTo(Tables.namedDataFiles(lance));
    if (stableRowIds) {
      assertThat(StableRowIdsTest.lineage(lance)).isEqualTo(lineage);
    }
  }

  private Batches rows(List<Field> fields, long[] ids) {
    long salt = names++;
    return Batches.of(
        new Schema(fields),
        ids,
        id ->
            IntStream.range(0, fields.size())
                .mapToObj(
                    column ->
                        column == 0
                            ? (Object) id
                            : fields.get(column).isNullable() && (id + salt) % 5 == 0
                                ? null
                                : (Object) (id * column + salt))
                .toArray());
  }

  private String newName() {
    return "column_" + names++;
  }
}
