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
import java.util.HexFormat;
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

    Runs.LOCAL.cleanup(table, "older_than=0");
    String stem = Tables.namedDataFiles(lance).iterator().next().replace(".lance", "");
    assertThat(Tables.files(table.resolve("data")).keySet())
        .hasSize(rewrite.filesAdded())
        .anyMatch(name -> name.endsWith(".blob"))
        .allMatch(name -> name.startsWith(stem));
    assertThat(table.resolve("data").toFile().list()).containsOnly(stem, stem + ".lance");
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
    Runs.LOCAL.cleanup(table, "older_than=0");

    assertThat(LanceDbJudge.of(table).run(carryOn).text())
        .startsWith("1 fragment")
        .endsWith("9000=" + "07".repeat(9000))
        .hasLineCount(26)
        .isEqualTo(expected);
  }

  @Test
  void blobsInStructsAndListsAndOutsideTheTableKeepTheirBytes() throws IOException {
    Path outside = Files.writeString(folder.resolve("outside.bin"), "outside");
    Path table = folder.resolve("nested.lance");
    LanceDbJudge.of(LanceFixtures.copy("small_appends", folder))
        .run(
            """
            const {Field, Int64, List, Schema, Struct} = process.mainModule.require("apache-arrow");
            const blob = (name) => lancedb.blob(name, {inlineSizeThreshold: 8, dedicatedSizeThreshold: 64});
            const schema = new Schema([
              new Field("id", new Int64(), false),
              blob("top"),
              new Field("parent", new Struct([blob("child")]), true),
              new Field("many", new List(blob("item")), true)]);
            const nested = await db.createEmptyTable("nested", schema);
            for (const id of [0, 10]) {
              const values = [4, 20, 100].map((size) => Buffer.alloc(size, id + size)).concat([null, "%s"]);
              const rows = values.map((value, i) => (
                  {id: BigInt(id + i), top: value, parent: {child: value}, many: values.slice(i)}));
              await nested.add(lancedb.makeArrowTable(rows, {schema}), {allowExternalBlobOutsideBases: true});
            }
            await nested.delete("id = 1");
            """
                .formatted(outside.toUri()));
    String fetch =
        """
        const ids = (await table.query().select(["id"]).withRowId().toArray()).map((row) => row._rowid);
        const lines = [];
        for (const column of ["top", "parent.child"]) {
          lines.push(column + "=" + (await table.fetchBlobs(column, ids)).map((blob) => blob?.toString("hex")));
        }
        return lines.join("\\n");
        """;
    String before = LanceDbJudge.of(table).run(fetch).text();

    Runs.LOCAL.optimize(table, "older_than=0", "delete_unverified=true");

    assertThat(Manifests.readLatest(table).getFragmentsCount()).isOne();
    assertThat(LanceDbJudge.of(table).run(fetch).text())
        .contains("parent.child=", HexFormat.of().formatHex(Files.readAllBytes(outside)))
        .isEqualTo(before);
    // Lance cannot fetch the blobs of a list, so they are read from where its scan says they lie.
    assertThat(
            LanceDbJudge.of(table)
                .run(
                    """
                    const fs = process.mainModule.require("fs"), data = "%s/data/";
                    const stem = data + fs.readdirSync(data).find((file) => !file.includes("."));
                    const sidecar = (id) => [...id.toString(2).padStart(32, "0")].reverse().join("") + ".blob";
                    const [row] = await table.query().where("id = 10").toArray();
                    return [...row.many].map((blob) => blob == null || blob.kind == 3 ? blob?.blob_uri : fs
                        .readFileSync(blob.kind == 0 ? stem + ".lance" : stem + "/" + sidecar(blob.blob_id))
                        .toString("hex", Number(blob.position), Number(blob.position + blob.size)));
                    """
                        .formatted(table))
                .text())
        .isEqualTo(
            String.join(
                ",", "0e".repeat(4), "1e".repeat(20), "6e".repeat(100), "", "" + outside.toUri()));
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
