package io.laketender.index.lance.internal.remap;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.IndexHealth;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.report.Skip;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.testsupport.lance.LanceDbJudge;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Every kind of index, by each writer, through each way of remapping, before both judges. */
class MatrixTest {
  private static final String LANCEDB_STEPS =
      """
      const { Index } = lancedb;
      const later = [];
      for (const half of ["id >= 10000 AND id < 10100", "id >= 10100"]) {
        later.push(await table.query().where(half).toArrow());
      }
      await table.delete("id >= 10000");
      const small = { numPartitions: 4, maxIterations: 3 };
      const indexes = {
        btree: Index.btree(), sorted_text: Index.btree(), bitmap: Index.bitmap(),
        labels: Index.labelList(), fm: Index.fm(), text: Index.fts({ withPosition: true }),
        uncoded: Index.ivfFlat(small), pq: Index.ivfPq({ ...small, numSubVectors: 8 }),
        rq: Index.ivfRq(small), sq: Index.ivfPq({ ...small, numSubVectors: 8, numBits: 4 }),
        hnsw: Index.hnswPq({ ...small, numSubVectors: 8, m: 12, efConstruction: 40 }),
      };
      for (const [column, config] of Object.entries(indexes)) {
        await table.createIndex(column, { config });
      }
      await table.delete("(id >= 1200 AND id % 7 = 0) OR (id >= 1900 AND id < 2600)");
      for (const rows of later) {
        await table.add(rows);
      }
      """;
  private static final String[] UNREMAPPED = {"zonemap_idx", "bloomfilter_idx", "fm_idx"};

  @TempDir static Path originals;
  private static final Map<String, Original> ORIGINALS = new HashMap<>();

  @TempDir Path folder;

  private record Original(Path table, Map<Exam.Judge, Exam> exams) {
    Exam exam(Exam.Judge judge) {
      return exams.computeIfAbsent(judge, unused -> new Exam(judge, table));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "LANCE_CORE, 2.1, false, LANCE_CORE",
    "LANCE_CORE, 2.1, false, LANCEDB",
    "LANCE_CORE, 2.0, false, LANCE_CORE",
    "LANCEDB, 2.2, false, LANCEDB",
    "LANCE_CORE, 2.1, true, LANCE_CORE",
    "LANCE_CORE, 2.1, true, LANCEDB",
    "LANCEDB, 2.2, true, LANCEDB"
  })
  void indexesFollowTheirRowsInTheSameCommit(
      Exam.Judge writer, String version, boolean stable, Exam.Judge judge) {
    Original original = original(writer, version, stable);
    Exam exam = original.exam(judge);
    Path table = Runs.copy(original.table(), folder.resolve("t.lance"));
    TableIndexes before = Runs.indexes(table);

    CompactionReport.Table report = Runs.LOCAL.compactAs(writer, table, Corpus.TARGET);

    assertThat(report.skips()).extracting(Skip::reason).containsExactly("already full");
    assertThat(report.rewrites())
        .extracting(CompactionReport.Rewrite::fragmentsAdded)
        .containsExactly(1, 1, 2, 1);
    assertThat(report.version()).isEqualTo(before.head().version() + 1);
    assertThat(report.warnings())
        .isNotEmpty()
        .allMatch(warning -> warning.contains("cannot follow"));
    assertCoverageKept(table, false);
    if (stable) {
      assertThat(Runs.unusedFolders(table)).isEmpty();
    }
    exam.passes(table);
  }

  @ParameterizedTest
  @CsvSource({"LANCE_CORE, 2.1, LANCE_CORE", "LANCE_CORE, 2.1, LANCEDB", "LANCEDB, 2.2, LANCEDB"})
  void deferredRemapsAnswerRightlyBeforeAndAfterTheyAreCaughtUp(
      Exam.Judge writer, String version, Exam.Judge judge) {
    Original original = original(writer, version, false);
    Exam exam = original.exam(judge);
    Path table = Runs.copy(original.table(), folder.resolve("t.lance"));

    CompactionReport.Table report =
        Runs.LOCAL.compactAs(writer, table, Corpus.TARGET, "defer_index_remap=true");

    assertThat(report.warnings())
        .filteredOn(warning -> warning.contains("remapped at once"))
        .extracting(warning -> warning.split(" ")[3])
        .containsExactlyInAnyOrder(
            "text_idx", "uncoded_idx", "pq_idx", "sq_idx", "rq_idx", "hnsw_idx");
    assertCoverageKept(table, true);
    exam.passes(table);

    // Lance's commit stores the translated coverage, while the files still hold old addresses.
    if (writer == Exam.Judge.LANCE_CORE) {
      LanceJudge.of(table).delete("id % 101 = 1");
    } else {
      LanceDbJudge.of(table).run("await table.delete('id % 101 = 1')");
    }
    Runs.LOCAL.compactAs(writer, table, "defer_index_remap=true");
    assertThat(Runs.indexes(table).deferred()).hasSize(2);
    exam.passes(table, UNREMAPPED);

    assertThat(Runs.LOCAL.catchUp(table))
        .extracting(IndexReport.Index::action)
        .containsOnly(IndexReport.Action.CAUGHT_UP);
    assertThat(Runs.indexes(table).reuseEntry()).isEmpty();
    assertCoverageKept(table, false);
    exam.passes(table, UNREMAPPED);
  }

  /** {@code FoldTest} has the case with none of the three. */
  @ParameterizedTest
  @CsvSource({
    "false, false, true",
    "false, true, false",
    "false, true, true",
    "true, false, false",
    "true, false, true"
  })
  void optimizeLeavesNothingPendingAndNoRowUnindexed(
      boolean stable, boolean defer, boolean retrain) {
    Original original = original(Exam.Judge.LANCE_CORE, "2.1", stable);
    Path table = Runs.copy(original.table(), folder.resolve("t.lance"));
    Options options =
        Runs.options(
            Corpus.TARGET, "defer_index_remap=" + defer, "retrain=" + retrain, "older_than=0");

    OptimizationReport report = Runs.LOCAL.call(table, opened -> opened.optimize(options));

    Runs.requireNone(report.index().failures());
    assertThat(Runs.LOCAL.health(table))
        .noneMatch(IndexHealth::pendingRemap)
        .filteredOn(index -> index.unindexedRows() > 0)
        .extracting(IndexHealth::name)
        .containsExactly("rq_idx");
    assertThat(Runs.unusedFolders(table)).isEmpty();
    // With stable row ids, Lance 7 misreads every zone map and bloom filter, its own included.
    if (!stable) {
      original.exam(Exam.Judge.LANCE_CORE).passes(table);
    }
    original.exam(Exam.Judge.LANCEDB).passes(table);
  }

  @ParameterizedTest
  @CsvSource({
    "LANCE_CORE, 2.1, false, sort_by=bitmap desc",
    "LANCEDB, 2.2, false, 'cluster_by=bitmap,btree'",
    "LANCEDB, 2.2, true, sort_by=bitmap"
  })
  void indexesFollowRowsThatArePutInOrder(
      Exam.Judge judge, String version, boolean stable, String order) {
    Original original = original(judge, version, stable);
    Path table = Runs.copy(original.table(), folder.resolve("t.lance"));

    CompactionReport.Table report = Runs.LOCAL.compactAs(judge, table, Corpus.TARGET, order);

    assertThat(report.rewrites()).anyMatch(rewrite -> rewrite.fragmentsAdded() > 2);
    assertCoverageKept(table, false);
    original.exam(judge).passes(table, UNREMAPPED);
  }

  @Test
  void lanceCanCompactAndFoldOnTopOfDeadEntries() {
    Original original = original(Exam.Judge.LANCEDB, "2.2", false);
    Path table = Runs.copy(original.table(), folder.resolve("t.lance"));
    Runs.LOCAL.compactAs(Exam.Judge.LANCEDB, table, Corpus.TARGET);

    LanceDbJudge.of(table).run("await table.optimize()");

    original.exam(Exam.Judge.LANCEDB).answersRightly(table);
  }

  @Test
  void bothModesWriteTheSameFiles() {
    Path original = original(Exam.Judge.LANCE_CORE, "2.1", false).table();
    Path direct = Runs.copy(original, folder.resolve("direct"));
    Path compact = Runs.copy(original, folder.resolve("compact"));

    Runs.LOCAL.compact(direct, Corpus.TARGET, "index_remap_mode=direct");
    Runs.LOCAL.compact(compact, Corpus.TARGET, "index_remap_mode=merged");

    assertThat(indexFiles(compact))
        .isEqualTo(indexFiles(direct))
        .isNotEqualTo(indexFiles(original));
  }

  @ParameterizedTest
  @EnumSource(Exam.Judge.class)
  void fullTextCanWaitIfNoRowIsDropped(Exam.Judge judge) {
    Path table = Corpus.neglected(folder.resolve("t.lance"), "text");
    Exam exam = new Exam(judge, table);
    Runs.LOCAL.compact(table, Corpus.TARGET);
    Map<String, ByteBuffer> files = indexFiles(table);

    Runs.LOCAL.compact(table, "defer_index_remap=true");

    assertThat(indexFiles(table)).isEqualTo(files);
    exam.passes(table);
    assertThat(Runs.LOCAL.catchUp(table)).hasSize(1);
    exam.passes(table);
  }

  private static void assertCoverageKept(Path table, boolean pending) {
    for (IndexHealth index : Runs.LOCAL.health(table)) {
      if (List.of(UNREMAPPED).contains(index.name())) {
        assertThat(index.indexedRows()).as(index.name()).isLessThanOrEqualTo(1200);
      } else {
        assertThat(index.unindexedRows()).as(index.name()).isBetween(198L, 200L);
        assertThat(index.pendingRemap()).as(index.name()).isEqualTo(pending);
      }
    }
  }

  private static Map<String, ByteBuffer> indexFiles(Path table) {
    TableIndexes indexes = Runs.indexes(table);
    Map<String, ByteBuffer> files = new TreeMap<>();
    for (IndexSegment segment : indexes.segments()) {
      for (ObjectInfo file : Listings.all(Runs.LOCAL.store(), indexes.folderOf(segment))) {
        files.put(
            segment.getName() + "/" + file.location().name(),
            ByteBuffer.wrap(Runs.LOCAL.store().readAll(file.location())));
      }
    }
    return files;
  }

  private static Original original(Exam.Judge writer, String version, boolean stable) {
    return ORIGINALS.computeIfAbsent(
        "%s_%s_%s.lance".formatted(writer, version, stable),
        name -> {
          Path table = originals.resolve(name);
          if (writer == Exam.Judge.LANCEDB) {
            LanceDbJudge lanceDb = LanceDbJudge.of(table);
            Corpus.start(table, version, stable);
            // Lance 7 drops the indexes that it cannot read from every version that it commits.
            LanceJudge.of(table).append(Corpus.rows(10_000, 200));
            lanceDb.run(LANCEDB_STEPS);
          } else {
            LanceJudge lance = Corpus.start(table, version, stable);
            Stream.of(Corpus.SCALARS, Corpus.UNREMAPPED, Corpus.VECTORS, List.of("text"))
                .flatMap(List::stream)
                .forEach(column -> Corpus.index(lance, column));
            Corpus.neglect(lance);
          }
          return new Original(table, new EnumMap<>(Exam.Judge.class));
        });
  }
}
