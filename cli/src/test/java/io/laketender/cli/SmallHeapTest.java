package io.laketender.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.VersionWriter;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.Transaction;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.RowSet;
import io.laketender.testsupport.ducklake.TestLake;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lance.WriteParams.WriteMode;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.scalar.ScalarIndexParams;

/** The real command on very many files, and on a growing index, in a heap of a fixed size. */
@Timeout(600)
@DisabledOnOs(OS.WINDOWS)
class SmallHeapTest {
  private static final int FILES = 100_000;

  /** The files are hard links to a few, since a file system allows only so many to one. */
  private static final int ORIGINALS = 4;

  private static final int INDEXED_FRAGMENTS = 4;

  /** In MiB, which is 4 kB for each file. */
  private static final int HEAP_FOR_FILES = 384;

  /** In MiB, which is less than the values and addresses of the larger index. */
  private static final int HEAP_FOR_INDEX = 48;

  @TempDir Path folder;

  @Test
  void aLanceTableOfAHundredThousandOneRowFiles() throws Exception {
    Path table = folder.resolve("events.lance");
    LanceJudge lance =
        LanceJudge.of(table)
            .write(
                Batches.sample(0, ORIGINALS),
                writer -> writer.mode(WriteMode.CREATE).maxRowsPerFile(1));
    repeatFragments(table);

    run(HEAP_FOR_FILES, "optimize", table, "--cleanup-older-than=0");

    assertThat(lance.fragmentRows()).containsExactly(FILES);
    assertThat(lance.scan(scan -> scan.filter("id = 3"))).hasSize(FILES / ORIGINALS);
    assertThat(Disk.files(table.resolve("data"))).hasSize(1);
  }

  @Test
  void aLakeOfAHundredThousandOneRowFiles() throws Exception {
    try (TestLake lake = LakeCase.named("merge_nothing_to_do").load(CatalogKind.SQLITE, folder)) {
      replaceFiles(lake);

      run(HEAP_FOR_FILES, "compact", lake.target());

      assertThat(lake.query("SELECT record_count FROM ducklake_data_file"))
          .containsExactly(List.of(String.valueOf(FILES)));
      assertThat(LakeReader.history(lake).rows().values())
          .extracting(RowSet::count)
          .contains((long) FILES);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {400_000, 4_000_000})
  void anIndexedTableOfTenTimesTheRowsNeedsNoLargerHeap(int rows) throws Exception {
    Path table = folder.resolve("indexed.lance");
    Schema schema = new Schema(List.of(Batches.SAMPLE_SCHEMA.findField("id")));
    IndexParams btree =
        IndexParams.builder().setScalarIndexParams(ScalarIndexParams.create("btree")).build();
    LanceJudge lance =
        LanceJudge.of(table)
            .write(
                Batches.of(schema, LongStream.range(0, rows).toArray(), id -> new Object[] {id}),
                writer -> writer.mode(WriteMode.CREATE).maxRowsPerFile(rows / INDEXED_FRAGMENTS))
            .change(
                dataset ->
                    dataset.createIndex(
                        List.of("id"), IndexType.BTREE, Optional.empty(), btree, true))
            .delete("id % 1000 = 7");

    run(HEAP_FOR_INDEX, "compact", table, "--target-rows-per-fragment=" + rows);

    assertThat(lance.fragmentRows()).containsExactly(rows - rows / 1000);
    assertThat(lance.scan(scan -> scan.filter("id >= %d".formatted(rows - 1000)))).hasSize(999);
    assertThat(
            Run.laketender("inspect", table, "--json").number("/tables/0/indexes/0/unindexed_rows"))
        .isZero();
  }

  private void run(int heapMebibytes, Object... arguments) throws Exception {
    String shell =
        "JDK_JAVA_OPTIONS='-Xmx%dm -XX:MaxDirectMemorySize=16m' exec \"$@\" --memory-limit=16MiB"
            + " --no-fsync";
    try (Child child =
        Child.start(shell.formatted(heapMebibytes), folder.resolve("log"), arguments)) {
      child.exitsWith(0);
    }
  }

  /** Adds fragments in one commit, since Lance would take minutes to write them. */
  private static void repeatFragments(Path table) throws IOException {
    LocalStore store = new LocalStore(false);
    TableFolder main = TableFolder.main(Location.of(table));
    TableHead head = TableHead.read(store, main);
    Manifest.Builder next = head.manifest().toBuilder().setMaxFragmentId(FILES - 1);
    for (int id = ORIGINALS; id < FILES; id++) {
      DataFragment.Builder fragment = next.getFragments(id % ORIGINALS).toBuilder().setId(id);
      Path original = table.resolve("data/" + fragment.getFiles(0).getPath());
      String name = "%050d.lance".formatted(id);
      Files.createLink(original.resolveSibling(name), original);
      fragment.getFilesBuilder(0).setPath(name);
      next.addFragments(fragment);
    }
    Transaction.Builder append = Transaction.newBuilder().setReadVersion(head.version());
    append.getAppendBuilder();
    new VersionWriter(store, Clock.systemUTC(), main).append(head, next, append);
  }

  private static void replaceFiles(TestLake lake) throws IOException, SQLException {
    IntFunction<Path> file =
        id -> lake.dataPath().resolve("main/t/ducklake-%036d.parquet".formatted(id));
    try (Connection duckDb =
            DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
        Statement statement = duckDb.createStatement()) {
      statement.execute(
          "COPY (SELECT 0 AS id, 'v0' AS s) TO '%s' (FIELD_IDS {id: 1, s: 2})"
              .formatted(file.apply(0)));
    }
    for (int id = 1; id < FILES; id++) {
      if (id < ORIGINALS) {
        Files.copy(file.apply(0), file.apply(id));
      } else {
        Files.createLink(file.apply(id), file.apply(id % ORIGINALS));
      }
    }
    lake.execute(
        """
        DELETE FROM ducklake_data_file;
        DELETE FROM ducklake_file_column_stats;
        WITH RECURSIVE files(id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM files WHERE id + 1 < %1$d)
        INSERT INTO ducklake_data_file (data_file_id, table_id, begin_snapshot, path, path_is_relative,
            file_format, record_count, file_size_bytes, row_id_start)
        SELECT id, 1, (SELECT max(snapshot_id) FROM ducklake_snapshot),
            printf('ducklake-%%036d.parquet', id), 1, 'parquet', 1, %2$d, id FROM files;
        UPDATE ducklake_snapshot SET next_file_id = %1$d;
        UPDATE ducklake_table_stats SET record_count = %1$d, next_row_id = %1$d
        """
            .formatted(FILES, Files.size(file.apply(0))));
  }
}
