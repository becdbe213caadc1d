package io.laketender.core.report;

import java.util.List;

/**
 * The config that is stored with a target's tables.
 *
 * @param autoCleanups the cleanups that the tables' own config asked for after a change
 */
public record ConfigReport(
    List<Entry> entries,
    List<String> warnings,
    List<CleanupReport.Pruned> autoCleanups,
    List<Failure> failures)
    implements Report {
  public ConfigReport {
    entries = List.copyOf(entries);
    warnings = List.copyOf(warnings);
    autoCleanups = List.copyOf(autoCleanups);
    failures = List.copyOf(failures);
  }

  /** One stored value; {@code scope} names the table, schema or lake that it is set on. */
  public record Entry(String scope, String key, String value) {}
}
