package io.laketender.index.lance.internal.fold;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.index.lance.internal.fold.builder.BuildOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The child JVM that runs lance-core. It starts with the first order, serves the following ones,
 * and starts again after a crash.
 */
final class BuilderProcess implements AutoCloseable {
  /** The native library, which each start unpacks. */
  static final long FOOTPRINT_BYTES = 200_000_000;

  private static final String TEXT_FORMAT_VARIABLE = "LANCE_FTS_FORMAT_VERSION";
  private static final int POLL_MILLIS = 10;
  private static final int LONGEST_REASON = 400;

  private final Path temporaryFolder;
  private final ClassLoader libraries;
  private final Optional<Long> threads;
  private @Nullable Child child;

  private record Child(Process process, Scratch home, int textFormat) {
    Path log() {
      return home.folder().resolve("builder.log");
    }
  }

  BuilderProcess(Path temporaryFolder, ClassLoader libraries, Optional<Long> threads) {
    this.temporaryFolder = temporaryFolder;
    this.libraries = libraries;
    this.threads = threads;
  }

  boolean hasStarted() {
    return child != null;
  }

  /** Declines the index if there is nothing to build with. */
  void requireInstalled() {
    List<String> unused = arguments();
  }

  /**
   * Has the order carried out on a table, whose folder lies directly in the temporary one.
   *
   * @param textFormat of a full-text segment, which lance-core takes from its environment
   */
  void build(Path table, BuildOrder order, int textFormat) throws IOException {
    if (child != null && (child.textFormat() != textFormat || !child.process().isAlive())) {
      close();
    }
    if (child == null) {
      child = start(textFormat);
    }
    order.writeTo(table);
    Path answer = table.resolve(BuildOrder.ANSWER_FILE);
    awaitAnswer(child, "../" + table.getFileName(), answer);
    String problem = Files.readString(answer);
    if (!problem.isEmpty()) {
      throw new Declined(oneLine(problem));
    }
  }

  @Override
  public void close() {
    if (child != null) {
      child.process().destroyForcibly().onExit().join();
      child.home().close();
      child = null;
    }
  }

  private List<String> arguments() {
    return BuilderCommand.arguments(libraries)
        .orElseThrow(
            () ->
                new Declined("the builder is absent; add org.lance:lance-core to the class path"));
  }

  private Child start(int textFormat) throws IOException {
    Scratch home = Scratch.below(temporaryFolder, "laketender-builder-");
    try {
      // In a file, since a class path can be longer than a command line may be.
      List<String> quoted = arguments().stream().map(BuilderProcess::quoted).toList();
      Files.write(home.folder().resolve("arguments"), quoted);
      ProcessBuilder command =
          new ProcessBuilder(BuilderCommand.java(), "@arguments")
              .directory(home.folder().toFile())
              .redirectErrorStream(true)
              .redirectOutput(home.folder().resolve("builder.log").toFile());
      Map<String, String> environment = command.environment();
      environment.put("TMPDIR", home.folder().toString());
      environment.put("LANCE_INCLUDE_VECTOR_CENTROIDS", "false");
      environment.put(TEXT_FORMAT_VARIABLE, Integer.toString(textFormat));
      limitThreads(environment);
      return new Child(command.start(), home, textFormat);
    } catch (IOException | RuntimeException e) {
      home.close();
      throw e;
    }
  }

  /**
   * In lance-core a vector search, and each full-text worker, holds a thread of the pool while it
   * waits for work that needs another. Without a thread to spare, the build hangs for good.
   */
  private void limitThreads(Map<String, String> environment) {
    long working = threads.orElse((long) Runtime.getRuntime().availableProcessors());
    environment.put("LANCE_CPU_THREADS", Long.toString(working + 1));
    environment.put("LANCE_FTS_NUM_SHARDS", Long.toString(Math.max(1, working / 2)));
  }

  private void awaitAnswer(Child running, String table, Path answer) throws IOException {
    Process process = running.process();
    try {
      send(process, table);
      while (!Files.exists(answer)) {
        if (process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS) && !Files.exists(answer)) {
          String reason =
              "the builder ended with exit code %d%s"
                  .formatted(process.exitValue(), lastWords(running.log()));
          close();
          throw new Declined(reason);
        }
      }
    } catch (InterruptedException e) {
      close();
      Thread.currentThread().interrupt();
      throw new CancellationException("the index build was cancelled");
    }
  }

  private static void send(Process process, String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      // It has stopped listening. How it ended says more than the broken pipe.
      process.destroyForcibly();
    }
  }

  /**
   * The message of a Rust panic, which follows the line that announces it, or else the last line.
   */
  private static String lastWords(Path log) throws IOException {
    List<String> lines =
        new String(Files.readAllBytes(log), UTF_8)
            .lines()
            .filter(line -> !line.isBlank() && !line.startsWith("SLF4J"))
            .toList();
    for (int line = 0; line + 1 < lines.size(); line++) {
      if (lines.get(line).contains("panicked at")) {
        return ": " + oneLine(lines.get(line + 1));
      }
    }
    return lines.isEmpty() ? "" : ": " + oneLine(lines.get(lines.size() - 1));
  }

  private static String oneLine(String text) {
    String line = text.strip().replaceAll("\\s+", " ").replaceAll(", /\\S+\\.rs:\\d+:\\d+", "");
    return line.length() > LONGEST_REASON ? line.substring(0, LONGEST_REASON) + "..." : line;
  }

  private static String quoted(String argument) {
    return '"' + argument.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
