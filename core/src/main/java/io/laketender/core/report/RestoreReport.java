package io.laketender.core.report;

import java.util.OptionalLong;

/**
 * What a restore did or, in a dry run, would do.
 *
 * @param version the one whose contents are restored
 * @param committedVersion empty in a dry run, and if the table had those contents already
 */
public record RestoreReport(
    boolean dryRun,
    String table,
    long version,
    long rowsBefore,
    long rowsAfter,
    OptionalLong committedVersion) {}
