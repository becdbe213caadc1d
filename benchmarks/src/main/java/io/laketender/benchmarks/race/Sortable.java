package io.laketender.benchmarks.race;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What a suite brings to the sorting of its events by {@code score}. */
public interface Sortable {
  /** Selects a thousandth of the rows. */
  String FILTER = "score >= 0.5 AND score < 0.501";

  Workload workloadToSort();

  /** Laketender's command, within a memory limit. */
  Contender sorter(long memoryLimit);

  /** The milliseconds in which the format's own reader fetches the rows of {@link #FILTER}. */
  double timeQuery(Path directory) throws IOException;

  /**
   * Jobs that merely copy the rows to a file in order: by the embedded DuckDB, and by the peer's.
   */
  default List<Job> plainSorts(long memoryLimit) {
    return List.of();
  }

  static List<String> options(long memoryLimit) {
    return List.of("sort_by=score", "memory_limit=" + memoryLimit);
  }
}
