package io.laketender.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The real process, and how it ends. */
@Timeout(120)
class SignalsTest {
  private final List<Process> started = new ArrayList<>();
  @TempDir Path folder;

  @AfterEach
  void stopWhatIsLeft() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void watchCompactsServesMetricsAndEndsCleanlyOnSigterm() throws Exception {
    Path table = folder.resolve("events.lance");
    LanceJudge lance =
        LanceJudge.of(table).write(Batches.sample(0, 100), it -> it.maxRowsPerFile(10));
    List<List<Object>> rows = lance.scan();

    Process watch = start("watch", folder, "--interval", "100ms", "--metrics-port", 0);
    URI metrics = URI.create(watch.errorReader().readLine().replaceFirst(".* at ", ""));

    assertThat(metrics).hasHost("127.0.0.1");
    assertThat(watch.inputReader().readLine()).contains("compacted 10 fragments into 1");
    assertThat(get(metrics).body())
        .containsPattern(
            "laketender_fragments_removed_total\\{id=\".*events.lance\",.*table=\"events\"}"
                + " 10.0");
    assertThat(get(metrics.resolve("health")).statusCode()).isEqualTo(200);

    Path broken = Files.createDirectories(folder.resolve("broken.lance/_versions"));
    Files.writeString(broken.resolve("1.manifest"), "not a manifest");
    await(() -> get(metrics.resolve("health")).statusCode() == 503);
    assertThat(get(metrics.resolve("health")).body()).matches("failing: .*/broken.lance\n");
    assertThat(get(metrics.resolve("live")).statusCode()).isEqualTo(200);

    watch.toHandle().destroy();
    assertThat(watch.waitFor()).isZero();
    assertThat(lance.scan()).isEqualTo(rows);
  }

  @Test
  void aSignalStopsASlowCleanupAndTheNextRunFinishesIt() throws Exception {
    Path table = folder.resolve("events.lance");
    LanceJudge lance =
        LanceJudge.of(table).write(Batches.sample(0, 200), it -> it.maxRowsPerFile(1));
    List<List<Object>> rows = lance.compact().scan();
    Path data = table.resolve("data");
    long filesBefore = filesBesideVersions(table);

    Process cleanup =
        start("cleanup", table, "--older-than", 0, "--delete-rate-limit", 4, "--log", "json");
    await(() -> data.toFile().list().length < 200);
    cleanup.toHandle().destroy();

    assertThat(cleanup.waitFor()).isEqualTo(130);
    List<String> log = cleanup.errorReader().lines().toList();
    assertThat(log).anyMatch(line -> line.startsWith("error: stopped"));
    assertThat(filesDeletedIn(log)).isEqualTo(filesBefore - filesBesideVersions(table));
    assertThat(Disk.files(data)).hasSizeGreaterThan(1);
    Run.laketender("cleanup", table, "--older-than", 0, "--delete-unverified").succeeds();
    assertThat(Disk.files(data)).hasSize(1);
    assertThat(lance.scan()).isEqualTo(rows);
  }

  private static long filesBesideVersions(Path table) {
    return Stream.of("data", "_transactions")
        .mapToLong(name -> table.resolve(name).toFile().list().length)
        .sum();
  }

  private static long filesDeletedIn(List<String> log) throws IOException {
    long files = 0;
    for (String line : log) {
      files += line.startsWith("{") ? new ObjectMapper().readTree(line).path("files").asLong() : 0;
    }
    return files;
  }

  private Process start(Object... arguments) throws IOException {
    Stream<Object> java =
        Stream.of(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "-Darrow.allocation.manager.type=Unsafe",
            "-XX:TieredStopAtLevel=1",
            Main.class.getName());
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(java, Stream.of(arguments)).map(Object::toString).toList());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    Process process = builder.start();
    started.add(process);
    return process;
  }

  private static HttpResponse<String> get(URI uri) throws IOException, InterruptedException {
    return HttpClient.newHttpClient()
        .send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(50);
    }
  }
}
