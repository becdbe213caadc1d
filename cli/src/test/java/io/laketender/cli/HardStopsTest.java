package io.laketender.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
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
  void stopTheWriter() {
    writing.set(false);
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
    try (Child optimize =
        Child.start(
            "ulimit -f 3072; exec \"$@\"",
            folder.resolve("log"),
            "optimize",
            table,
            "--cleanup-older-than",
            0)) {
      assertThat(optimize.exitsWith(1))
          .contains("error: ", table.toString(), "File too large")
          .doesNotContain("Exception");
    }

    assertThat(Disk.files(table)).isEqualTo(before);
  }

  /** Slow deletes keep the command alive until it is killed. */
  private void killOnce(BooleanSupplier moment) throws Exception {
    Object[] arguments = {
      "optimize",
      table,
      "--target-rows-per-fragment=" + 2 * FRAGMENT_ROWS,
      "--commit-batch-bytes=1",
      "--retain-versions=10",
      "--cleanup-older-than=0",
      "--delete-rate-limit=50"
    };
    try (Child optimize = Child.start("exec \"$@\"", folder.resolve("log"), arguments)) {
      while (optimize.process().isAlive() && !moment.getAsBoolean()) {
        Thread.sleep(10);
      }
      optimize.process().destroyForcibly();
      optimize.exitsWith(KILLED);
    }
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
}
