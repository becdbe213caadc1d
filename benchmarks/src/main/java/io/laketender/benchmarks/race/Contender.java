package io.laketender.benchmarks.race;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalLong;

/** One way to do a workload's job. */
public record Contender(String name, Role role, Starter starter) {
  /** Every contender gets this many threads. */
  public static final int THREADS = 2;

  /** Left alone, Lance keeps two cores for I/O, and on a small machine computes on one thread. */
  static final Map<String, String> ENVIRONMENT =
      Map.of("LANCE_CPU_THREADS", Integer.toString(THREADS), "LANCE_LOG", "error");

  /** The part that a contender's figures play in the report. */
  public enum Role {
    /** Laketender, without fsync since the peers do none. */
    MEASURED,
    /** A peer whose re-encoded output is the standard for size and reads. */
    REFERENCE_PEER,
    PEER
  }

  /** Starts what a contender keeps warm between its runs. */
  @FunctionalInterface
  public interface Starter {
    Runner start() throws IOException;
  }

  /** Does the job on one fresh clone after another. */
  public interface Runner extends Closeable {
    Sample run(Path directory) throws IOException;
  }

  /** One run: its time, and the peak resident memory of its process until then, if known. */
  public record Sample(double milliseconds, OptionalLong peakBytes) {}
}
