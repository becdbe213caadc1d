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

  public ColdCommand(Function<Path, List<String>> commandForDirectory) {
    this.commandForDirectory = commandForDirectory;
  }

  @Override
  public Sample run(Path directory) throws IOException {
    List<String> command = commandForDirectory.apply(directory);
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT)
            .start();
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
