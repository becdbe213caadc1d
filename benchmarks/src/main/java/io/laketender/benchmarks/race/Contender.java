package io.laketender.benchmarks.race;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;

/** One way to do a workload's job. */
public record Contender(String name, Role role, Starter starter) {
  /** Every contender gets this many threads. */
  public static final int THREADS = 2;

  /** The part that a contender's figures play in the report. */
  public enum Role {
    /** Laketender as a library without fsync, as the peers run: the ratio is taken from it. */
    MEASURED,
    /** Laketender as a library with its default durability. */
    DURABLE,
    /** The command line, from the start of its process to the end. */
    COMMAND,
    /** A peer whose re-encoded output is the standard for size and read times. */
    REFERENCE_PEER,
    PEER,
    /** Only moves the bytes, and so leaves no table to check. */
    LIMIT;

    public boolean isPeer() {
      return this == REFERENCE_PEER || this == PEER;
    }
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
