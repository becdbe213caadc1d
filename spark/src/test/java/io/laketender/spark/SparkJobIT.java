package io.laketender.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.spark.job.CompactingJob;
import io.laketender.spark.job.Mishap;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import io.laketender.testsupport.stores.GcsServer;
import io.laketender.testsupport.stores.HdfsServer;
import io.laketender.testsupport.stores.S3Server;
import io.laketender.testsupport.stores.TestServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The jar as a library of a user's job. In every test, the first task fails once. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SparkJobIT {
  private static final String PAIRS = "{\"target_rows_per_fragment\": 200}";

  private static Submission submission;
  private static PrintStream requests;
  private static BufferedReader replies;

  @TempDir Path folder;
  @TempDir Path notes;

  @BeforeAll
  static void submit(@TempDir Path home) throws IOException {
    submission = new Submission(home);
    Process driver =
        submission.start(
            "--jars=" + Submission.JAR,
            "--class=" + CompactingJob.class.getName(),
            submission.testJar());
    requests = new PrintStream(driver.getOutputStream(), true, UTF_8);
    replies = driver.inputReader(UTF_8);
  }

  @AfterAll
  static void stop() throws Exception {
    submission.close();
  }

  @Test
  @Order(1)
  void commitsALanceTableInBatches() throws IOException {
    LanceJudge lance = eightFragments();
    var rows = lance.scan();
    long version = lance.version();

    compact(Mishap.NONE, folder, "{\"target_rows_per_fragment\": 200, \"commit_batch_bytes\": 1}");

    assertThat(lance.scanAndTake()).isEqualTo(rows);
    assertThat(lance.fragmentRows()).containsExactly(200, 200, 200, 200);
    assertThat(lance.versions().stream().filter(later -> later > version))
        .map(later -> lance.atVersion(later).fragmentRows().size())
        .containsSubsequence(7, 6, 5, 4);
    assertThat(folder.resolve("data").toFile().list()).hasSize(8 + 4);
    assertThat(submission.executors()).hasSize(2);
    assertThat(submission.log()).contains("made to fail");
  }

  /** Between them they need Arrow, Roaring, each codec, blob files and an index remap. */
  @ParameterizedTest
  @CsvSource({
    "deletes_updates, auto",
    "deletes_bitmap, auto",
    "blob_v2, auto",
    "index_scalar, auto",
    "large_values_v2_1, reencode",
    "types_v2_1, reencode"
  })
  void keepsTheRowsOfALanceFixture(String fixture, String mode) throws IOException {
    Path table = LanceFixtures.copy(fixture, folder);
    LanceJudge lance = LanceJudge.of(table);
    var rows = lance.scanAndTake();
    int fragments = lance.fragmentRows().size();

    compact(Mishap.NONE, table, "{\"check_rows\": true, \"compaction_mode\": \"" + mode + "\"}");

    assertThat(lance.scanAndTake()).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(lance.fragmentRows()).hasSizeLessThan(fragments);
    Judges.assertTidy(table, Map.of());
  }

  @ParameterizedTest
  @CsvSource({
    "merge_mixed_codecs, DUCKDB, {}",
    "merge_sorted, SQLITE, {}",
    "rewrite_partitioned, SQLITE, '{\"delete_threshold\": 0.2, \"table\": \"t\"}'",
    "flush_deletes_updates, SQLITE, '{\"compact_only\": \"flush\"}'"
  })
  void keepsTheHistoryOfALake(String name, CatalogKind kind, String options) throws IOException {
    LakeCase original = LakeCase.named(name);
    try (TestLake lake = original.load(kind, folder)) {
      compact(Mishap.NONE, lake.target(), options);

      Judges.assertSameRows(original, lake);
      Judges.assertTidy(lake.target(), Map.of());
    }
  }

  /** HDFS takes long to start, so it has to be asked for. */
  static Stream<String> schemes() {
    return Stream.of(System.getProperty("laketender.spark.stores", "s3,gs").split(","));
  }

  @ParameterizedTest
  @MethodSource("schemes")
  void reachesAStore(String scheme, @TempDir Path state, @TempDir Path copy) throws IOException {
    var rows = eightFragments().scan();
    try (TestServer server = startServer(scheme, state)) {
      Location table = upload(server);

      compact(Mishap.NONE, table, PAIRS);

      copy(server, table, Location.of(copy));
      assertThat(LanceJudge.of(copy).scanAndTake()).isEqualTo(rows);
      assertThat(copy.resolve("data").toFile().list()).hasSize(8 + 4);
    }
  }

  @Test
  void executorsDoNotGetTheDriversKeys() throws IOException {
    eightFragments();
    try (S3Server server = S3Server.start()) {
      Location table = upload(server);

      assertThat(outcome(Mishap.NO_CREDENTIALS, table, PAIRS))
          .contains("on an executor: " + table, "credentials");

      Judges.assertTidy(table, server.storageOptions());
    }
  }

  @Test
  void aCancelledRunWaitsForAKilledAttemptAndRemovesItsFile() throws IOException {
    LanceJudge lance = eightFragments();

    assertThat(outcome(Mishap.CANCELLATION, folder, PAIRS)).isEqualTo(CompactingJob.CANCELLED);

    assertThat(notes.resolve(Mishap.FINISHED_FILE)).exists();
    assertThat(lance.fragmentRows()).hasSize(8);
    assertThat(folder.resolve("data").toFile().list()).hasSize(8);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void removesTheHalfWrittenFileOfAnExecutorThatDied() throws IOException {
    LanceJudge lance = eightFragments();
    var rows = lance.scan();

    compact(Mishap.DEATH, folder, PAIRS);

    assertThat(notes.resolve(Mishap.STRUCK_FILE)).exists();
    assertThat(lance.scanAndTake()).isEqualTo(rows);
    assertThat(folder.resolve("data").toFile().list()).hasSize(8 + 4);
  }

  private LanceJudge eightFragments() {
    return LanceJudge.of(folder)
        .write(Batches.sample(0, 800), writer -> writer.maxRowsPerFile(100));
  }

  private void compact(Mishap mishap, Object target, String options) throws IOException {
    String outcome = outcome(mishap, target, options);
    assertThat(outcome).as(submission.log()).isEqualTo(CompactingJob.DONE);
  }

  private String outcome(Mishap mishap, Object target, String options) throws IOException {
    requests.println(
        String.join("\t", mishap.name(), notes.toString(), target.toString(), options));
    return replies.readLine();
  }

  private static TestServer startServer(String scheme, Path state) {
    return switch (scheme) {
      case "s3" -> S3Server.start();
      case "gs" -> GcsServer.start();
      default -> HdfsServer.start(state);
    };
  }

  /** Copies the table to the server, and leaves the server's keys where the job looks for them. */
  private Location upload(TestServer server) throws IOException {
    List<String> secrets =
        server.storageOptions().entrySet().stream().map(Object::toString).toList();
    Files.write(notes.resolve(CompactingJob.SECRETS_FILE), secrets);
    Location table = server.root().resolve("events.lance");
    copy(server, Location.of(folder), table);
    return table;
  }

  private static void copy(TestServer server, Location from, Location to) {
    try (Laketender tender = Laketender.builder().storageOptions(server.storageOptions()).build();
        Stream<ObjectInfo> files = tender.store().list(from)) {
      ObjectStore store = tender.store();
      for (Location file : files.map(ObjectInfo::location).toList()) {
        try (ObjectWriter writer = store.create(to.resolve(file.relativeTo(from)))) {
          writer.write(ByteBuffer.wrap(store.readAll(file)));
          writer.finish();
        }
      }
    }
  }
}
