package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.plan.Fragment;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Skip;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceDbJudge;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is peculiar to file version 0.1. */
class LegacyVersionTest {
  private Path table;

  @BeforeEach
  void nameTheTable(@TempDir Path folder) {
    table = folder.resolve("legacy.lance");
  }

  @Test
  void theWrongFileSizesThatLanceRecordsAreNotTakenForDamage() {
    LanceJudge lance =
        LanceJudge.of(table).create("legacy", Batches.sample(0, 5)).append(Batches.sample(5, 5));
    List<List<Object>> rows = lance.scanAndTake();
    long bytes =
        Tables.files(table.resolve("data")).values().stream().mapToLong(size -> size).sum();

    Runs.LOCAL.verify(table, "full=true");
    List<Fragment> sources = Runs.LOCAL.compact(table).rewrites().get(0).sources();

    assertThat(sources.stream().mapToLong(Fragment::bytes).sum()).isEqualTo(bytes);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
  }

  @Test
  void columnsWhoseIdsAreOutOfOrderKeepTheirValues() {
    Schema schema =
        new Schema(
            List.of(
                Batches.SAMPLE_SCHEMA.findField("id"),
                Field.nullable("small", MinorType.INT.getType()),
                Batches.SAMPLE_SCHEMA.findField("name")));
    Batches batch =
        Batches.of(schema, new long[] {0, 1, 2}, id -> new Object[] {id, id * 7, "n" + id});

    LanceJudge lance = LanceJudge.of(table).create("legacy", batch).append(batch).delete("id = 1");
    LanceDbJudge.of(table).run("await table.alterColumns([{ path: 'small', dataType: 'int64' }])");
    List<List<Object>> rows = lance.scanAndTake();

    Runs.LOCAL.optimize(table, "older_than=0");

    assertThat(lance.fragmentRows()).containsExactly(4);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
    assertThat(lance.delete("id = 0").compact().scan()).hasSize(2);
  }

  @Test
  void dictionariesThatLieInTheManifestSurviveACommitAndTheirFragmentsAreLeftAlone() {
    Batches batch = dictionaryColumn();
    LanceJudge lance = LanceJudge.of(table).create("legacy", batch).append(batch);

    Runs.LOCAL.configure(table, Map.of("owner", "search"));
    CompactionReport.Table report =
        Runs.LOCAL.optimize(table, "older_than=0").compaction().tables().get(0);

    assertThat(report.skips()).singleElement().extracting(Skip::reason).asString().contains("kind");
    assertThat(lance.versions()).containsExactly(3L);
    Runs.LOCAL.verify(table, "full=true");
    assertThat(lance.scan()).containsExactly(List.of("view"), List.of("view"));
  }

  private static Batches dictionaryColumn() {
    DictionaryEncoding encoding = new DictionaryEncoding(0, false, null);
    FieldType keyType = new FieldType(true, MinorType.INT.getType(), encoding);
    try (VarCharVector entries = new VarCharVector("entries", LanceJudge.ALLOCATOR);
        IntVector keys = new IntVector("kind", keyType, LanceJudge.ALLOCATOR)) {
      entries.setSafe(0, "view".getBytes(StandardCharsets.UTF_8));
      entries.setValueCount(1);
      keys.setSafe(0, 0);
      keys.setValueCount(1);
      return Batches.of(
          VectorSchemaRoot.of(keys),
          new DictionaryProvider.MapDictionaryProvider(new Dictionary(entries, encoding)));
    }
  }
}
