package io.laketender.core.report;

import io.laketender.core.storage.Location;
import java.util.List;
import java.util.OptionalLong;

/** The outcome of a repair. Each file that is still missing or damaged is a failure. */
public record RepairReport(boolean dryRun, List<Repaired> histories, List<Failure> failures)
    implements Report {
  public RepairReport {
    histories = List.copyOf(histories);
    failures = List.copyOf(failures);
  }

  /**
   * One history's part.
   *
   * @param restored the files that were put back from a backup
   * @param losses what was dropped for want of one
   * @param committedVersion the first version without those
   */
  public record Repaired(
      String name,
      int filesChecked,
      List<Restored> restored,
      List<Loss> losses,
      OptionalLong committedVersion) {
    public Repaired {
      restored = List.copyOf(restored);
      losses = List.copyOf(losses);
    }
  }

  /** A file that was missing or damaged, and is whole again. */
  public record Restored(Location file, long bytes) {}

  /**
   * What a table no longer has because of one damaged file.
   *
   * @param rows the live rows that are gone; 0 for an index
   * @param description which rows or what else, for people
   */
  public record Loss(String table, Location file, long rows, String description) {}
}
