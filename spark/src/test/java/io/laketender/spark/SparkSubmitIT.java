package io.laketender.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.laketender.spark.job.Saboteur;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The jar as an application, with the command line's flags. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SparkSubmitIT {
  private static final String PASSWORD = "password-of-the-catalog";
  private static final String SECRET_KEY = "secret-key-of-the-driver";
  private static final String REGION = "region-for-everyone";

  @Test
  void optimizesALakeDespiteAFailedTaskAndSendsNoCredential(
      @TempDir Path home, @TempDir Path directory) throws Exception {
    LakeCase original = LakeCase.named("merge_partition_identity");
    try (TestLake lake = original.load(CatalogKind.POSTGRES, directory);
        Submission submission = new Submission(home)) {
      Process driver =
          submission.start(
              "--jars=" + submission.testJar(),
              "--conf=" + Saboteur.DUMPS_HEAP + "=true",
              Submission.JAR,
              "optimize",
              lake.target() + " password=" + PASSWORD,
              "--storage-option=aws_secret_access_key=" + SECRET_KEY,
              "--storage-option=aws_region=" + REGION,
              "--delete-rate-limit=100",
              "--check-rows",
              "--no-fsync",
              "--json");
      String output = new String(driver.getInputStream().readAllBytes(), UTF_8);

      assertThat(driver.waitFor()).as(output + submission.log()).isZero();
      JsonNode report = new ObjectMapper().readTree(output);
      assertThat(report.findValue("files_added").asInt()).isGreaterThan(1);
      assertThat(submission.executors()).hasSize(2).doesNotContain(String.valueOf(driver.pid()));
      assertThat(submission.log()).contains("made to fail").doesNotContain(PASSWORD, SECRET_KEY);
      Judges.assertSameRows(original, lake);
      Judges.assertTidy(lake.target(), Map.of());
      String heap = Files.readString(home.resolve(Saboteur.HEAP_FILE), ISO_8859_1);
      assertThat(Stream.of(REGION, PASSWORD, SECRET_KEY).filter(heap::contains))
          .containsExactly(REGION);
    }
  }

  @Test
  void theJarHasNoClassThatSparksOwnCouldReplace() throws Exception {
    try (JarFile jar = new JarFile(Submission.JAR)) {
      assertThat(
              jar.stream()
                  .map(JarEntry::getName)
                  .filter(name -> name.endsWith(".class"))
                  .map(name -> name.replaceFirst("^([^/]+/[^/]+)/.*", "$1"))
                  .distinct())
          // Native code holds the two drivers to their names.
          .containsExactlyInAnyOrder("io/laketender", "org/duckdb", "org/sqlite");
    }
  }
}
