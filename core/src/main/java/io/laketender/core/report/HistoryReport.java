package io.laketender.core.report;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The retained versions of each history. */
public record HistoryReport(List<Log> histories, List<Failure> failures) implements Report {
  public HistoryReport {
    histories = List.copyOf(histories);
    failures = List.copyOf(failures);
  }

  /** The versions of one dataset or lake, oldest first. */
  public record Log(String name, List<Entry> versions) {
    public Log {
      versions = List.copyOf(versions);
    }
  }

  /**
   * One version, and what a reader of it sees.
   *
   * @param operation in a word or two, such as {@code delete} or {@code compaction}
   * @param writer the library or the author that committed it; empty if that is not recorded
   * @param runId that of the run, if Laketender committed it
   * @param files its data files
   */
  public record Entry(
      long version,
      Instant committed,
      String operation,
      String writer,
      Optional<String> runId,
      long rows,
      long files) {}
}
