package io.laketender.format.lance;

import static io.laketender.format.lance.JudgedTable.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.format.lance.internal.ArrowSchemas;
import io.laketender.format.lance.internal.DataFileWriter;
import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.proto.PageRecord;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import io.laketender.testsupport.lance.PlainValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** Lance writes random tables; we read and rewrite them; Lance reads the result. */
class GeneratedSchemasTest {
  private static final int[] FRAGMENT_ROWS = {1, 3, 60, 400, 1100, 2500};

  private final DirectContext context = DirectContext.onLocalDisk();

  /** So little memory that every column gets several pages. */
  private final DirectContext cramped = new DirectContext(context.store(), 8 << 10);

  private Path folder;

  @BeforeTry
  void makeFolder() throws IOException {
    folder = Files.createTempDirectory("generated");
  }

  @AfterTry
  void removeFolder() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    }
  }

  @Provide
  Arbitrary<Long> seeds() {
    return Arbitraries.randomValue(Random::nextLong);
  }

  @Property(tries = 20, seed = "20")
  void version20KeepsItsRows(@ForAll("seeds") long seed) {
    keepsItsRows(FileVersion.V2_0, seed, folder);
  }

  @Property(tries = 20, seed = "21")
  void version21KeepsItsRows(@ForAll("seeds") long seed) {
    keepsItsRows(FileVersion.V2_1, seed, folder);
  }

  @Property(tries = 20, seed = "22")
  void version22KeepsItsRows(@ForAll("seeds") long seed) {
    keepsItsRows(FileVersion.V2_2, seed, folder);
  }

  @Property(tries = 3, seed = "20", shrinking = ShrinkingMode.OFF)
  @StatisticsReport(onFailureOnly = true)
  void version20KeepsTheRowsOfLargePages(@ForAll("seeds") long seed) {
    keepsTheRowsOfLargePages(FileVersion.V2_0, new Random(seed));
  }

  @Property(tries = 3, seed = "21", shrinking = ShrinkingMode.OFF)
  @StatisticsReport(onFailureOnly = true)
  void version21KeepsTheRowsOfLargePages(@ForAll("seeds") long seed) {
    keepsTheRowsOfLargePages(FileVersion.V2_1, new Random(seed));
  }

  @Property(tries = 3, seed = "23", shrinking = ShrinkingMode.OFF)
  @StatisticsReport(onFailureOnly = true)
  void version22KeepsTheRowsOfLargePages(@ForAll("seeds") long seed) {
    keepsTheRowsOfLargePages(FileVersion.V2_2, new Random(seed));
  }

  /** The first fragment's pages are large enough to copy, and the last one's to filter. */
  private void keepsTheRowsOfLargePages(FileVersion version, Random random) {
    Schema schema =
        new Schema(new RandomSchemas(random, version).schema().getFields().subList(0, 2));
    JudgedTable table = new JudgedTable(folder);
    List<List<Object>> rows = new ArrayList<>();
    for (int count : List.of(33_000, 60, 34_000)) {
      try (VectorSchemaRoot batch = RandomRows.batch(schema, count, random, version)) {
        add(table, version, batch, rows);
      }
    }
    List<StoredFragment> sources = new ArrayList<>(table.fragments());
    sources.set(2, JudgedTable.deleting(sources.get(2), row -> row % 50 == 7));

    List<WrittenFile> written =
        DataFiles.rewrite(table.request(sources, version, RewriteMode.AUTO), context);

    Statistics.collect(
        !Collections.disjoint(pages(sources.get(0).files().get(0)), pages(written.get(0).file())));
    Statistics.coverage(copied -> copied.check(true).percentage(share -> share > 50));
    List<List<Object>> live = JudgedTable.live(rows, sources);
    table.replaceWith(written);
    assertSameRows("large pages of " + schema, table.judge().scanAndTake(), live);
    try (VectorSchemaRoot batch = RandomRows.batch(schema, 60, random, version)) {
      lanceCarriesOn(table.judge(), batch, live);
    }
  }

  /** Has Lance delete from our one file, append to the table, and compact both. */
  private static void lanceCarriesOn(
      LanceJudge lance, VectorSchemaRoot batch, List<List<Object>> rows) {
    lance.delete("_rowid % 4 > 0").append(Batches.of(batch));
    try {
      assertThat(lance.compact().fragmentRows()).hasSize(1);
    } catch (IllegalArgumentException refusal) {
      // Lance's writer refuses some rows that its reader returns, wherever they came from.
      assertThat(refusal.getMessage())
          .containsAnyOf("marked non-null in the schema", "fixed-width-only structs");
    }

    Stream<List<Object>> kept =
        IntStream.range(0, rows.size()).filter(row -> row % 4 == 0).mapToObj(rows::get);
    assertSameRows(
        "Lance's changes to " + batch.getSchema(),
        lance.scan(),
        Stream.concat(kept, PlainValues.rows(batch).stream()).toList());
  }

  /** A file's pages, without where they lie. */
  private List<PageRecord> pages(DataFile file) {
    return OpenFile.open(context.store(), file.location(), 0).columns().stream()
        .flatMap(column -> column.getPagesList().stream())
        .map(page -> page.toBuilder().clearBufferPositions().build())
        .toList();
  }

  void keepsItsRows(FileVersion version, long seed, Path root) {
    Random random = new Random(seed);
    Schema schema = new RandomSchemas(random, version).schema();
    JudgedTable table = new JudgedTable(root);
    List<List<Object>> rows = new ArrayList<>();
    List<WrittenFile> fromArrow = writeFragments(table, schema, version, random, rows);
    List<StoredFragment> whole = table.fragments();
    assertSameRows("our reader of " + schema, JudgedTable.weRead(table.schema(), whole), rows);
    assertSameRows("our writer of " + schema, table.lanceReads(fromArrow), rows);

    List<StoredFragment> thinned =
        whole.stream()
            .map(fragment -> JudgedTable.deleting(fragment, row -> random.nextInt(4) == 0))
            .toList();
    rewriteAndJudge(
        table,
        table.request(thinned, version, RewriteMode.AUTO),
        JudgedTable.live(rows, thinned),
        schema);
    rewriteAndJudge(table, table.request(whole, version, RewriteMode.REENCODE), rows, schema);
    if (lanceReadsItsOwn(table, rows)) {
      rewriteAndJudge(table, table.request(whole, version, RewriteMode.TRY_COPY), rows, schema);
    }
  }

  /** Lance misreads a few kinds of page that it writes, and a copy of such a page is no better. */
  private static boolean lanceReadsItsOwn(JudgedTable table, List<List<Object>> rows) {
    try {
      return table.judge().scanAndTake().equals(rows);
    } catch (IllegalStateException | UncheckedIOException | AssertionError e) {
      return false;
    }
  }

  /** Has Lance write some fragments, and returns one file of the same rows from our writer. */
  private List<WrittenFile> writeFragments(
      JudgedTable table,
      Schema schema,
      FileVersion version,
      Random random,
      List<List<Object>> rows) {
    try (DataFileWriter writer =
        new DataFileWriter(
            ArrowSchemas.toLance(schema), version, context.store(), table.dataFolder())) {
      for (int left = 2 + random.nextInt(2); left > 0; left--) {
        try (VectorSchemaRoot batch =
            RandomRows.batch(
                schema, FRAGMENT_ROWS[random.nextInt(FRAGMENT_ROWS.length)], random, version)) {
          add(table, version, batch, rows);
          writer.write(batch);
        }
      }
      return List.of(writer.finish());
    }
  }

  private static void add(
      JudgedTable table, FileVersion version, VectorSchemaRoot batch, List<List<Object>> rows) {
    if (rows.isEmpty()) {
      table.judge().create(version.toString(), Batches.of(batch));
    } else {
      table.judge().append(Batches.of(batch));
    }
    rows.addAll(PlainValues.rows(batch));
  }

  private void rewriteAndJudge(
      JudgedTable table, RewriteRequest request, List<List<Object>> expected, Schema schema) {
    List<WrittenFile> written =
        DataFiles.rewrite(request, request.mode() == RewriteMode.AUTO ? cramped : context);
    written.forEach(file -> DataFiles.check(request.schema(), file, context.store()));
    assertThat(DataFiles.fingerprint(request.schema(), JudgedTable.asFragments(written), context))
        .as("fingerprint after %s of %s", request.mode(), schema)
        .isEqualTo(DataFiles.fingerprint(request.schema(), request.sources(), context));
    assertSameRows(request.mode() + " of " + schema, table.lanceReads(written), expected);
  }
}
