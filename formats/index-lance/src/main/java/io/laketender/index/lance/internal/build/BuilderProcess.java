package io.laketender.index.lance.internal.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.table.Environment;
import io.laketender.core.table.RunMonitor;
import io.laketender.index.lance.internal.segment.IndexSkippedException;
import io.laketender.table.lance.LanceOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A child process that carries out orders. Each line of its input names the folder of one, relative
 * to its own folder. It ends with its input, so it does not outlive a run that is killed.
 */
public final class BuilderProcess implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BuilderProcess.class);
  private static final Duration DEFAULT_TIMEOUT = Duration.ofHours(24);
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(250);
  private static final int POLL_MILLIS = 10;
  private static final int DYING_SECONDS = 10;
  private static final String LOG_FILE = "builder.log";

  private final Process process;
  private final Scratch home;
  private final Duration timeout;
  private final RunMonitor monitor;

  /** Writes what a start needs into the process's own folder. */
  public interface Launcher {
    ProcessBuilder prepare(Path home) throws IOException;
  }

  private BuilderProcess(Process process, Scratch home, Duration timeout, RunMonitor monitor) {
    this.process = process;
    this.home = home;
    this.timeout = timeout;
    this.monitor = monitor;
  }

  public static BuilderProcess start(Environment environment, Options options, Launcher launcher)
      throws IOException {
    Scratch home = Scratch.below(environment.temporaryFolder(), "laketender-builder-");
    try {
      ProcessBuilder command =
          launcher
              .prepare(home.folder())
              .redirectErrorStream(true)
              .redirectOutput(home.folder().resolve(LOG_FILE).toFile());
      command.environment().put("TMPDIR", home.folder().toString());
      command.environment().put("LANCE_INCLUDE_VECTOR_CENTROIDS", "false");
      limitThreads(command.environment(), options);
      Duration timeout = options.get(LanceOptions.INDEX_BUILD_TIMEOUT).orElse(DEFAULT_TIMEOUT);
      return new BuilderProcess(run(command), home, timeout, environment.monitor());
    } catch (IOException | RuntimeException e) {
      home.close();
      throw e;
    }
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Waits for a file that the process writes into its own folder as it starts. */
  public String awaitOwnFile(String name) throws IOException {
    return await(home.folder().resolve(name), "The index builder is still starting");
  }

  /** Has the order carried out on the table. */
  public void build(LocalTable table, BuildOrder order) throws IOException {
    Path answer = table.folder().resolve(BuildOrder.ANSWER_FILE);
    Files.deleteIfExists(answer);
    order.writeTo(table.folder());
    send("../" + table.folder().getFileName());
    String problem = await(answer, "Still building a segment of " + table.description());
    if (!problem.isEmpty()) {
      throw new IndexSkippedException(BuilderLog.oneLine(problem));
    }
  }

  @Override
  public void close() {
    kill();
    home.close();
  }

  private void kill() {
    // An interpreter may be a wrapper that runs the real one as its child.
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.onExit().completeOnTimeout(process, DYING_SECONDS, TimeUnit.SECONDS).join();
  }

  private static Process run(ProcessBuilder command) {
    try {
      return command.start();
    } catch (IOException e) {
      throw new IndexSkippedException(
          "the builder cannot be started: %s; name the right program with --index-interpreter"
              .formatted(e.getMessage()),
          e);
    }
  }

  /**
   * In Lance a vector search, and each full-text worker, holds a thread of the pool while it waits
   * for work that needs another. Without a thread to spare, the build hangs for good.
   */
  private static void limitThreads(Map<String, String> environment, Options options) {
    long working =
        options
            .get(CommonOptions.NUM_THREADS)
            .orElse((long) Runtime.getRuntime().availableProcessors());
    environment.put("LANCE_CPU_THREADS", Long.toString(working + 1));
    environment.put("LANCE_FTS_NUM_SHARDS", Long.toString(Math.max(1, working / 2)));
  }

  private void send(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      // It has stopped listening. How it ended says more than the broken pipe.
      process.destroyForcibly();
    }
  }

  private String await(Path file, String activity) throws IOException {
    BuildDeadline deadline = new BuildDeadline(timeout, monitor);
    long lastLook = System.nanoTime();
    try {
      while (!Files.exists(file)) {
        if (process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS) && !Files.exists(file)) {
          throw new IndexSkippedException(
              "the builder ended with exit code %d%s"
                  .formatted(
                      process.exitValue(), BuilderLog.lastWords(home.folder().resolve(LOG_FILE))));
        }
        Duration step = Duration.ofNanos(System.nanoTime() - lastLook);
        if (step.compareTo(LOOK_INTERVAL) >= 0) {
          lastLook += step.toNanos();
          look(deadline, step, activity);
        }
      }
    } catch (InterruptedException e) {
      kill();
      Thread.currentThread().interrupt();
      throw new CancellationException("the index build was cancelled");
    }
    return Files.readString(file);
  }

  private void look(BuildDeadline deadline, Duration step, String activity) {
    long minutesBefore = deadline.elapsed().toMinutes();
    Optional<String> verdict = deadline.after(step, processorTime());
    if (verdict.isPresent()) {
      kill();
      throw new IndexSkippedException(verdict.get());
    }
    if (deadline.elapsed().toMinutes() > minutesBefore) {
      LOG.info("{} after {} min", activity, deadline.elapsed().toMinutes());
    }
  }

  private Optional<Duration> processorTime() {
    return Stream.concat(Stream.of(process.toHandle()), process.descendants())
        .flatMap(each -> each.info().totalCpuDuration().stream())
        .reduce(Duration::plus);
  }
}
