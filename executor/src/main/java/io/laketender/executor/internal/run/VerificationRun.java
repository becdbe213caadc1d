package io.laketender.executor.internal.run;

import static java.util.stream.Collectors.toSet;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.Options;
import io.laketender.core.report.VerificationReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Verifiable;
import io.laketender.executor.internal.recovery.Finding;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.util.List;
import java.util.Set;

/** Checks every file that a history reaches, in parallel, and reports each that is unsound. */
record VerificationRun(Resources resources, Options options) {
  VerificationReport.Checked verify(ManifestStore history, Failures failures) {
    if (!(history instanceof Verifiable verifiable)) {
      throw new UnsupportedTableException(
          history.name() + ": its format has no checks, so it cannot be verified");
    }
    List<Finding> findings =
        stillReached(Finding.ofAll(verifiable.fileChecks(options), resources, options), verifiable);
    List<LaketenderException> faults =
        findings.stream().flatMap(finding -> finding.fault().stream()).toList();
    faults.forEach(fault -> failures.add(history.name(), fault));
    return new VerificationReport.Checked(
        history.name(),
        findings.size(),
        (int) faults.stream().filter(VerificationRun::showsDamage).count(),
        findings.stream().mapToLong(Finding::soundBytes).sum());
  }

  /** A cleanup that ran meanwhile may have taken a file together with its last version. */
  private List<Finding> stillReached(List<Finding> findings, Verifiable history) {
    if (findings.stream().allMatch(finding -> finding.fault().isEmpty())) {
      return findings;
    }
    Set<Location> reached =
        history.fileChecks(options).stream().map(Verifiable.FileCheck::location).collect(toSet());
    return findings.stream().filter(finding -> reached.contains(finding.file())).toList();
  }

  /** A file that is not understood, or that the store would not give, may well be sound. */
  private static boolean showsDamage(LaketenderException fault) {
    return fault instanceof StorageException refusal
        ? refusal.kind() == StorageException.Kind.NOT_FOUND
        : !(fault instanceof UnsupportedTableException);
  }
}
