package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.report.CompactionReport;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlobsTest {
  private static final byte[][] BLOBS = {{1, 2, 3}, null, {}, {4}};

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"2.0, auto", "2.0, try-binary-copy", "2.1, auto", "2.1, re-encode"})
  void nullAndEmptyBlobsStayWhatTheyWere(String fileVersion, String mode) {
    FieldType blob =
        new FieldType(
            true, MinorType.LARGEVARBINARY.getType(), null, Map.of("lance-encoding:blob", "true"));
    Schema schema =
        new Schema(List.of(Batches.SAMPLE_SCHEMA.findField("id"), new Field("blob", blob, null)));
    Batches batch =
        Batches.of(schema, new long[] {0, 1, 2, 3}, id -> new Object[] {id, BLOBS[(int) id]});
    Path table = folder.resolve("blobs.lance");
    LanceJudge lance = LanceJudge.of(table).create(fileVersion, batch).append(batch);
    List<List<Object>> rows = lance.scanAndTake();

    Runs.LOCAL.optimize(table, "compaction_mode=" + mode, "older_than=0");

    assertThat(lance.fragmentRows()).containsExactly(8);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
  }

  @Test
  void sidecarsGoWithTheirDataFileAndNotBefore() {
    Path table = LanceFixtures.copy("blob_v2", folder);
    LanceJudge lance = LanceJudge.of(table);
    List<List<Object>> rows = lance.scanAndTake();

    CompactionReport.Rewrite rewrite = Runs.LOCAL.compact(table).rewrites().get(0);
    Runs.LOCAL.cleanup(table, "retain_versions=2", "delete_unverified=true");
    assertThat(Tables.history(lance).values()).containsExactly(rows, rows);

    Runs.LOCAL.cleanup(table, "retain_versions=1");
    String stem = Tables.namedDataFiles(lance).iterator().next().replace(".lance", "");
    assertThat(Tables.files(table.resolve("data")).keySet())
        .hasSize(rewrite.filesAdded())
        .anyMatch(name -> name.endsWith(".blob"))
        .allMatch(name -> name.startsWith(stem));
    assertThat(lance.scanAndTake()).isEqualTo(rows);
  }
}
