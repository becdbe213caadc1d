package io.laketender.benchmarks.race;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What one table format brings to a race: its inputs, its contenders and its own reader. */
public interface Suite extends Closeable {
  /** The format, as the report names it. */
  String name();

  /** Tells the inputs that this suite writes from those of others in the work directory. */
  default String inputName() {
    return name();
  }

  boolean has(Workload workload);

  /** Writes the workload's table into an empty directory. */
  void write(Workload workload, int files, Path directory) throws IOException;

  /** Laketender, and then its peers. */
  List<Contender> contenders(RaceKind kind, Workload workload);

  /** Reads the whole table in a directory with the format's own reader. */
  Contents contents(Path directory) throws IOException;

  /** The reads that an output must serve as well as the peer's does. */
  List<Read> reads();

  /** Writes so many tables that need no work into an empty directory, and returns their target. */
  default String writeTinyTables(int count, Path directory) throws IOException {
    throw new IOException(name() + " cannot write a set of tables");
  }

  /** Running totals of what the tables' server has seen, by their titles in the report. */
  default Map<String, Double> traffic() {
    return Map.of();
  }

  @Override
  default void close() throws IOException {}

  /**
   * What the latest version of a table holds.
   *
   * @param fingerprint a sum of row hashes, since a peer may reorder its tasks' output
   * @param waitingRows those that an index lacks, or that are not in a file yet
   */
  record Contents(
      long rows, long fingerprint, long files, long bytes, long versions, long waitingRows) {
    public boolean hasSameRowsAs(Contents other) {
      return rows == other.rows && fingerprint == other.fingerprint;
    }
  }

  /** A way to read a table. */
  record Read(String name, Cost cost) {}

  /** Reads the table in a directory, and returns the time or the requests that it took. */
  @FunctionalInterface
  interface Cost {
    double of(Path directory) throws IOException;
  }
}
