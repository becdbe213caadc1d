package io.laketender.core.report;

import java.util.List;

/** The outcome of checking stored files. Each file that is missing or damaged is a failure. */
public record VerificationReport(List<Checked> histories, List<Failure> failures)
    implements Report {
  public VerificationReport {
    histories = List.copyOf(histories);
    failures = List.copyOf(failures);
  }

  /** One history's part: the files that were looked at, and the bytes of those that are sound. */
  public record Checked(String name, int files, int damagedFiles, long soundBytes) {}
}
