package io.laketender.table.ducklake;

import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.Failure;
import io.laketender.core.report.Report;
import java.util.List;

/**
 * The outcome of one call of {@link DuckLake}.
 *
 * @param rows what was done, or in a dry run would be
 * @param notes why something was left alone, and what else the user should know
 * @param failures the tables or files on which the call failed; it went on with the others
 * @param blocked work that is due but was left, which the notes name too
 */
public record DuckLakeResult<R>(
    boolean dryRun,
    List<R> rows,
    List<String> notes,
    List<Failure> failures,
    List<BlockedWork> blocked)
    implements Report {
  public DuckLakeResult {
    rows = List.copyOf(rows);
    notes = List.copyOf(notes);
    failures = List.copyOf(failures);
    blocked = List.copyOf(blocked);
  }
}
