package io.laketender.core.report;

import io.laketender.core.plan.Fragment;
import java.util.List;

/** The health of each table, and what a compaction and a cleanup would gain. */
public record InspectionReport(
    List<Table> tables, OptimizationReport forecast, List<Failure> failures) {
  public InspectionReport {
    tables = List.copyOf(tables);
    failures = List.copyOf(failures);
  }

  /** One table at its latest version; {@code versions} counts those of its whole history. */
  public record Table(
      String name, String format, long version, int versions, List<Fragment> fragments) {
    public Table {
      fragments = List.copyOf(fragments);
    }
  }
}
