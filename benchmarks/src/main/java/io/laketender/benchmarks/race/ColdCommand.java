package io.laketender.benchmarks.race;

import io.laketender.benchmarks.race.Contender.Runner;
import io.laketender.benchmarks.race.Contender.Sample;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** A command that starts anew for each run and is timed as a whole. */
public final class ColdCommand implements Runner {
  private static final long MEMORY_POLL_MILLISECONDS = 10;

  private final Function<Path, List<String>> commandForDirectory;

  private final List<String> preparation;

  public ColdCommand(Function<Path, List<String>> commandForDirectory) {
    this(commandForDirectory, List.of());
  }

  /** With a command that runs before each run, and is not timed. */
  ColdCommand(Function<Path, List<String>> commandForDirectory, List<String> preparation) {
    this.preparation = preparation;
    this.commandForDirectory = commandForDirectory;
  }

  @Override
  public Sample run(Path directory) throws IOException {
    if (!preparation.isEmpty()) {
      run(preparation);
    }
    return run(commandForDirectory.apply(directory));
  }

  private static Sample run(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT);
    builder.environment().putAll(Contender.ENVIRONMENT);
    long start = System.nanoTime();
    Process process = builder.start();
    OptionalLong peakBytes = watchUntilExit(process);
    double milliseconds = (System.nanoTime() - start) / 1e6;
    if (process.exitValue() != 0) {
      throw new IOException(String.join(" ", command) + " exited with " + process.exitValue());
    }
    return new Sample(milliseconds, peakBytes);
  }

  private static OptionalLong watchUntilExit(Process process) throws IOException {
    OptionalLong peakBytes = OptionalLong.empty();
    try {
      while (!process.waitFor(MEMORY_POLL_MILLISECONDS, TimeUnit.MILLISECONDS)) {
        OptionalLong now = ResidentMemory.peakBytes(process);
        peakBytes = now.isPresent() ? now : peakBytes;
      }
      return peakBytes;
    } catch (InterruptedException e) {
      process.destroy();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  @Override
  public void close() {}
}
