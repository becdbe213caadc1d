package io.laketender.benchmarks.race;

import java.io.IOException;
import java.nio.file.Path;

/** Timed work on the table in a directory. */
@FunctionalInterface
public interface Job {
  void run(Path directory) throws IOException;

  /** Runs the job and returns the milliseconds that it took. */
  default double time(Path directory) throws IOException {
    long start = System.nanoTime();
    run(directory);
    return (System.nanoTime() - start) / 1e6;
  }
}
