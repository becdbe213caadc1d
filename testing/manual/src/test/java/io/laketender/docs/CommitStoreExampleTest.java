package io.laketender.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.storage.CommitStore;
import io.laketender.core.storage.Location;
import io.laketender.testkit.CommitStoreContract;
import io.laketender.testsupport.ducklake.TestLake;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

/** Runs the contract suite, and a compaction, on the example's commit store over PostgreSQL. */
class CommitStoreExampleTest extends CommitStoreContract {
  private static final String SOURCE =
      "examples/embedder/src/main/java/com/example/commits/PostgresCommitStore.java";

  private static TestLake postgres;
  private static URLClassLoader loader;
  private static CommitStore store;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException, ReflectiveOperationException {
    Javac.compile(List.of(Manual.PROJECT.resolve(SOURCE)), folder);
    loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, CommitStore.class.getClassLoader());
    Class<?> example = loader.loadClass("com.example.commits.PostgresCommitStore");
    postgres = TestLake.onPostgres(folder.resolve("lake"));
    postgres.execute((String) example.getField("SCHEMA").get(null));
    PGSimpleDataSource database = new PGSimpleDataSource();
    database.setUrl(postgres.jdbcUrl());
    store = (CommitStore) example.getConstructor(DataSource.class).newInstance(database);
  }

  @AfterAll
  static void stop() throws IOException {
    postgres.close();
    loader.close();
  }

  @Override
  protected CommitStore store() {
    return store;
  }

  @Test
  void aCompactionIsCommittedThroughIt(@TempDir Path folder) throws IOException {
    LanceJudge lance =
        LanceJudge.of(folder).create("2.1", Batches.sample(0, 10)).append(Batches.sample(10, 10));
    var rows = lance.scan();
    Location table = Location.of(folder.toRealPath());
    store.putIfAbsent(
        table,
        new CommitStore.Entry(2, table.resolve("_versions/18446744073709551613.manifest"), 0));

    try (Laketender tender =
        Laketender.builder().commitStore("file", (parameters, options) -> store).build()) {
      tender.open(folder.toString()).compact().requireSuccess();
    }

    assertThat(lance.fragmentRows()).containsExactly(20);
    assertThat(lance.scan()).isEqualTo(rows);
    CommitStore.Entry latest = store.latest(table).orElseThrow();
    assertThat(latest.version()).isEqualTo(lance.version());
    assertThat(Path.of(latest.manifest().toString()))
        .hasExtension("manifest")
        .hasSize(latest.size());
  }
}
