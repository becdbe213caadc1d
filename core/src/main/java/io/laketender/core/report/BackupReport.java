package io.laketender.core.report;

import java.util.List;

/** The outcome of a backup. A history that failed is left as its last backup had it. */
public record BackupReport(boolean dryRun, List<Copied> histories, List<Failure> failures)
    implements Report {
  public BackupReport {
    histories = List.copyOf(histories);
    failures = List.copyOf(failures);
  }

  /**
   * One history's part. The figures leave out manifests and catalogs.
   *
   * @param target what opens the copy
   * @param version the latest that the copy holds
   * @param filesKept those that an earlier run had copied
   */
  public record Copied(
      String name,
      String target,
      long version,
      int filesCopied,
      long bytesCopied,
      int filesKept,
      List<String> warnings) {
    public Copied {
      warnings = List.copyOf(warnings);
    }
  }
}
