package io.laketender.benchmarks.race;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What one table format brings to a race: its inputs, its contenders and its own reader. */
public interface Suite {
  /** Names the suite in the report and its inputs in the work directory. */
  String name();

  boolean has(Workload workload);

  /** Writes the workload's table into an empty directory. */
  void write(Workload workload, int files, Path directory) throws IOException;

  /** Those who can do the workload's job. */
  List<Contender> contenders(Workload workload);

  /** Reads the whole table in a directory with the format's own reader. */
  Contents contents(Path directory) throws IOException;

  /** The reads that an output must serve as well as the peer's does. */
  List<Read> reads();

  /**
   * What the latest version of a table holds.
   *
   * @param fingerprint a sum of row hashes, since a peer may reorder its tasks' output
   */
  record Contents(long rows, long fingerprint, long files, long bytes, long versions) {
    public boolean hasSameRowsAs(Contents other) {
      return rows == other.rows && fingerprint == other.fingerprint;
    }
  }

  /** A way to read a table, which is timed. */
  record Read(String name, Job job) {}
}
