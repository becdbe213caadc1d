package io.laketender.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The real command, killed without warning or refused by the disk. */
@Timeout(300)
@DisabledOnOs(OS.WINDOWS)
class HardStopsTest {
  private static final int KILLED = 128 + 9;
  private static final int FRAGMENT_ROWS = 5_000;
  private static final int FIRST_ROWS = 60 * FRAGMENT_ROWS;
  private static final int APPENDED_ROWS = 10;

  private final List<Process> started = new ArrayList<>();
  private final AtomicBoolean writing = new AtomicBoolean(true);

  @TempDir Path folder;
  private Path table;
  private LanceJudge lance;

  @BeforeEach
  void writeSixtyFragments() {
    table = folder.resolve("events.lance");
    lance =
        LanceJudge.of(table)
            .write(Batches.sample(0, FIRST_ROWS), it -> it.maxRowsPerFile(FRAGMENT_ROWS));
  }

  @AfterEach
  void stopWhatIsLeft() {
    writing.set(false);
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void killsBesideALanceWriterLoseNoRowAndTheNextRunFinishes() throws Exception {
    Set<Path> firstFiles = Disk.files(table.resolve("data")).keySet();
    CompletableFuture<Long> writer =
        CompletableFuture.supplyAsync(this::appendUntilStopped, job -> new Thread(job).start());

    killOnce(() -> lance.fragmentRows().contains(2 * FRAGMENT_ROWS));
    assertThat(lance.fragmentRows()).as("the batch that was committed").contains(2 * FRAGMENT_ROWS);
    killOnce(() -> !lance.fragmentRows().contains(FRAGMENT_ROWS));
    killOnce(() -> !firstFiles.stream().allMatch(Files::exists));
    writing.set(false);
    long rows = writer.get();

    assertThat(rows).isGreaterThan(FIRST_ROWS);
    assertHolds(rows);
    Run.laketender("verify", table).succeeds();
    Run.laketender("optimize", table, "--cleanup-older-than", 0, "--delete-unverified").succeeds();
    assertHolds(rows);
    assertThat(Disk.files(table.resolve("data"))).hasSize(1);
  }

  @Test
  void aDiskThatRefusesToGrowAFileFailsTheRunAndLeavesTheTableAsItWas() throws Exception {
    Map<Path, Long> before = Disk.files(table);

    // The limit is 1.5 MiB: enough for a native library that is unpacked, but not for the output.
    Process process = start("ulimit -f 3072", "optimize", table, "--cleanup-older-than", 0);

    assertThat(process.waitFor()).isEqualTo(1);
    assertThat(Files.readString(folder.resolve("log")))
        .contains("error: ", table.toString(), "File too large")
        .doesNotContain("Exception");
    assertThat(Disk.files(table)).isEqualTo(before);
  }

  /** Slow deletes keep the command alive until it is killed. */
  private void killOnce(BooleanSupplier moment) throws Exception {
    Process process =
        start(
            ":",
            "optimize",
            table,
            "--target-rows-per-fragment",
            2 * FRAGMENT_ROWS,
            "--commit-batch-bytes",
            1,
            "--retain-versions",
            10,
            "--delete-rate-limit",
            50);
    while (process.isAlive() && !moment.getAsBoolean()) {
      Thread.sleep(10);
    }
    assertThat(process.destroyForcibly().waitFor())
        .as(Files.readString(folder.resolve("log")))
        .isEqualTo(KILLED);
    for (long version : lance.versions()) {
      assertThat(
              lance
                  .atVersion(version)
                  .scan(
                      scan ->
                          scan.columns(List.of("id"))
                              .filter("id % 5000 = 0 AND id < " + FIRST_ROWS)))
          .hasSize(FIRST_ROWS / FRAGMENT_ROWS);
    }
  }

  private long appendUntilStopped() {
    long rows = FIRST_ROWS;
    for (; writing.get(); rows += APPENDED_ROWS) {
      lance.append(Batches.sample(rows, APPENDED_ROWS));
      LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
    }
    return rows;
  }

  private void assertHolds(long rows) {
    long[] ids = lance.scan().stream().mapToLong(row -> (Long) row.get(0)).sorted().toArray();
    assertThat(Arrays.mismatch(ids, LongStream.range(0, rows).toArray()))
        .as("the first id out of place")
        .isEqualTo(-1);
  }

  private Process start(String preparation, Object... arguments) throws IOException {
    Stream<Object> java =
        Stream.of(
            "sh",
            "-c",
            preparation + "; exec \"$@\"",
            "sh",
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            Main.class.getName());
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(java, Stream.of(arguments)).map(Object::toString).toList());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().put("LC_ALL", "C.UTF-8");
    Process process =
        builder.redirectErrorStream(true).redirectOutput(folder.resolve("log").toFile()).start();
    started.add(process);
    return process;
  }
}
