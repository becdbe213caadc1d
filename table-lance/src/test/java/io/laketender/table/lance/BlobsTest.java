package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Failure;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceDbJudge;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BlobsTest {
  private static final byte[][] BLOBS = {{1, 2, 3}, null, {}, {4}};

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"2.0, auto", "2.0, try-binary-copy", "2.1, auto", "2.1, re-encode"})
  void nullAndEmptyBlobsStayWhatTheyWere(String fileVersion, String mode) {
    Batches batch = firstFormatBlobs(0, 1, 2, 3);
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

  @ParameterizedTest
  @ValueSource(strings = {"blob_v1_v2_0", "blob_v1_v2_1"})
  void lanceAppendsDeletesAndCompactsAfterUs(String fixture) {
    Path table = LanceFixtures.copy(fixture, folder);
    LanceJudge lance = LanceJudge.of(table);
    List<List<Object>> expected = new ArrayList<>(lance.scanAndTake());
    expected.remove(2);
    expected.add(List.of(100L, "010203"));
    expected.add(List.of(103L, "04"));

    Runs.LOCAL.optimize(table, "older_than=0");
    lance.append(firstFormatBlobs(100, 103)).delete("id = 2");
    assertThat(lance.scanAndTake()).isEqualTo(expected);

    // Lance 7 cannot compact null and empty blobs of this format, whoever wrote them.
    LanceDbJudge.of(table).run("await table.optimize()");
    assertThat(lance.fragmentRows()).hasSize(1);
    assertThat(lance.scanAndTake()).isEqualTo(expected);
  }

  @Test
  void lanceDbAppendsDeletesAndCompactsSidecarsAfterUs() {
    Path untouched = LanceFixtures.copy("blob_v2", folder.resolve("untouched"));
    Path table = LanceFixtures.copy("blob_v2", folder);
    String carryOn =
        """
        const schema = await table.schema();
        const added = [100, 3000, 9000].map((size) => ({id: BigInt(size), blob: Buffer.alloc(size, 7)}));
        await table.add(lancedb.makeArrowTable(added, {schema}));
        await table.delete("id = 2");
        const {compaction} = await table.optimize();
        const rows = await table.query().select(["id"]).withRowId().toArray();
        const blobs = await table.fetchBlobs("blob", rows.map((row) => row._rowid));
        return compaction.fragmentsAdded + " fragment\\n"
            + rows.map((row, i) => row.id + "=" + blobs[i]?.toString("hex")).join("\\n");
        """;
    String expected = LanceDbJudge.of(untouched).run(carryOn).text();

    assertThat(Runs.LOCAL.compact(table).rewrites()).hasSize(1);
    Runs.LOCAL.cleanup(table, "retain_versions=1");

    assertThat(LanceDbJudge.of(table).run(carryOn).text())
        .startsWith("1 fragment")
        .endsWith("9000=" + "07".repeat(9000))
        .hasLineCount(26)
        .isEqualTo(expected);
  }

  @Test
  void verifyNamesASidecarThatIsMissingOrCutShort() throws IOException {
    Path table = LanceFixtures.copy("blob_v2", folder);
    Path sidecar =
        Tables.files(table).keySet().stream()
            .filter(name -> name.endsWith(".blob"))
            .map(table::resolve)
            .findFirst()
            .orElseThrow();
    Function<Maintenance, List<Failure>> verify =
        opened -> opened.verify(Options.none()).failures();
    Runs.LOCAL.verify(table);

    Tables.put(sidecar, "short");
    assertThat(Runs.message(Runs.LOCAL.call(table, verify))).contains(sidecar.toString());
    Files.delete(sidecar);
    assertThat(Runs.message(Runs.LOCAL.call(table, verify))).contains(sidecar.toString());
  }

  private static Batches firstFormatBlobs(long... ids) {
    FieldType blob =
        new FieldType(
            true, MinorType.LARGEVARBINARY.getType(), null, Map.of("lance-encoding:blob", "true"));
    Schema schema =
        new Schema(List.of(Batches.SAMPLE_SCHEMA.findField("id"), new Field("blob", blob, null)));
    return Batches.of(schema, ids, id -> new Object[] {id, BLOBS[(int) id % BLOBS.length]});
  }
}
