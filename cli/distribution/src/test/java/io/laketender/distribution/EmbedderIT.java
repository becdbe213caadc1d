package io.laketender.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs examples/embedder, which a Maven of its own has built, with no JVM flag. */
class EmbedderIT {
  private static final Path BUILT = Path.of("target/examples/embedder/target").toAbsolutePath();

  @TempDir Path folder;

  @Test
  void getsNoCloudSdkHadoopDuckDbOrNativeLance() throws IOException {
    assertThat(libraries())
        .map(jar -> jar.getFileName().toString())
        .anyMatch(name -> name.startsWith("laketender-format-lance"))
        .noneMatch(
            name ->
                name.matches(
                    "(aws|s3|sdk|google-cloud|google-api|hadoop|duckdb|parquet|lance-|netty).*"));
  }

  @Test
  void optimizesATableWithDeletions() throws Exception {
    Path table = folder.resolve("events.lance");
    LanceJudge lance =
        LanceJudge.of(table)
            .create("2.1", Batches.sample(0, 100))
            .append(Batches.sample(100, 100))
            .delete("id % 7 = 0");
    List<List<Object>> rows = lance.scan();

    assertThat(nightly(table, "nothing").exitsWith(0).out())
        .isEqualTo("Replaced 2 fragments and expired 0 versions\n");

    assertThat(lance.scanAndTake()).isEqualTo(rows);
    assertThat(lance.fragmentRows()).containsExactly(rows.size());
  }

  @Test
  void optimizesAnIndexedTableWithoutNativeLance() throws Exception {
    Path table = LanceFixtures.copy("index_ivf_pq", folder);
    LanceJudge lance = LanceJudge.of(table);
    List<List<Object>> rows = lance.scan();
    int fragments = lance.fragmentRows().size();

    assertThat(nightly(table, "nothing").exitsWith(0).out())
        .startsWith("Replaced " + fragments + " fragments");

    assertThat(lance.scan()).containsExactlyInAnyOrderElementsOf(rows);
  }

  @ParameterizedTest
  @CsvSource({
    "s3://bucket/events.lance, laketender-storage-s3",
    "gs://bucket/events.lance, laketender-storage-gcs",
    "hdfs://cluster/events.lance, laketender-storage-hdfs",
    "ducklake:lake.ducklake, laketender-table-ducklake",
    "events.lance, laketender-storage-local",
    "events.lance, laketender-table-lance"
  })
  void aMissingAdapterIsNamed(String target, String artifact) throws Exception {
    assertThat(nightly(target, artifact).exitsWith(1).err())
        .contains("InvalidOptionException", "io.laketender:" + artifact);
  }

  private Finished nightly(Object target, String leftOut) throws Exception {
    String classPath =
        Stream.concat(Stream.of(BUILT.resolve("classes")), libraries().stream())
            .filter(entry -> !entry.getFileName().toString().startsWith(leftOut))
            // Maven would not bring the index module without the table's.
            .filter(
                entry -> !(leftOut.endsWith("lance") && entry.toString().contains("index-lance")))
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return Finished.run(folder, Map.of(), java, "-cp", classPath, "com.example.Nightly", target);
  }

  private static List<Path> libraries() throws IOException {
    try (Stream<Path> jars = Files.list(BUILT.resolve("dependency"))) {
      return jars.toList();
    }
  }
}
