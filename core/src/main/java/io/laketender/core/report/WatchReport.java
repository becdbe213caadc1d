package io.laketender.core.report;

import java.util.List;
import java.util.stream.Stream;

/**
 * What one poll of the watched targets found and did.
 *
 * @param runs one for each history that was optimized or cleaned up
 * @param failures all of this poll's, those of its runs included
 */
public record WatchReport(List<Table> tables, List<OptimizationReport> runs, List<Failure> failures)
    implements Report {
  public WatchReport {
    tables = List.copyOf(tables);
    runs = List.copyOf(runs);
    failures = List.copyOf(failures);
  }

  @Override
  public List<BlockedWork> blocked() {
    return Stream.concat(
            tables.stream().flatMap(table -> table.blocked().stream()),
            runs.stream().flatMap(run -> run.blocked().stream()))
        .distinct()
        .toList();
  }

  /** How a poll judged a table. */
  public enum State {
    /** Below the thresholds. */
    HEALTHY,
    /** Past a threshold, and so optimized. */
    DUE,
    /** Past a threshold, but outside its windows or beyond the budget of the poll. */
    DEFERRED,
    /** Its own config asks to be left alone. */
    PAUSED,
    /** It failed in this poll or a recent one, and waits for its next try. */
    FAILING
  }

  /**
   * One table before any work. A failing one may not have been read, and so counts no fragments.
   *
   * @param location that of its dataset or lake, which tells tables of one name apart
   * @param unindexedRows the live rows that its most lagging index lacks
   * @param blocked what is due on it but cannot be done, as far as this poll and the last run know
   */
  public record Table(
      String name,
      String location,
      State state,
      int fragments,
      long unindexedRows,
      List<BlockedWork> blocked) {
    public Table {
      blocked = List.copyOf(blocked);
    }

    /** This table in another state. */
    public Table in(State other) {
      return new Table(name, location, other, fragments, unindexedRows, blocked);
    }
  }
}
