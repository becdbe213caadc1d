package io.laketender.core.report;

import io.laketender.core.LaketenderException;
import io.laketender.core.plan.Fragment;
import java.util.List;
import java.util.stream.Stream;

/**
 * The receipt of a purge or, in a dry run, its forecast.
 *
 * @param work what was rewritten, rebuilt, expired and deleted
 * @param remnants whatever still holds, or may hold, a deleted row
 * @param beyondSight where copies may lie that a purge cannot reach
 */
public record PurgeReport(OptimizationReport work, List<Remnant> remnants, List<String> beyondSight)
    implements Report {
  public PurgeReport {
    remnants = List.copyOf(remnants);
    beyondSight = List.copyOf(beyondSight);
  }

  /** Something that keeps a deleted row, with what to do about it. */
  public record Remnant(String table, String description) {}

  public boolean dryRun() {
    return work.compaction().dryRun();
  }

  /** The rows that were deleted, and that the rewrites left out. */
  public long rowsErased() {
    return work.compaction().tables().stream()
        .flatMap(table -> table.rewrites().stream())
        .flatMap(rewrite -> rewrite.sources().stream())
        .filter(source -> source.kind() == Fragment.Kind.FILES)
        .mapToLong(Fragment::deletedRows)
        .sum();
  }

  /** Each remnant of a real run is a failure too. */
  @Override
  public List<Failure> failures() {
    return Stream.concat(
            work.failures().stream(),
            remnants.stream()
                .filter(any -> !dryRun())
                .map(
                    remnant ->
                        new Failure(
                            remnant.table(),
                            new LaketenderException(
                                remnant.table()
                                    + " is not purged in full: "
                                    + remnant.description()))))
        .toList();
  }
}
