package io.laketender.executor.internal.run;

import static java.util.stream.Collectors.toSet;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.Options;
import io.laketender.core.report.VerificationReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Verifiable;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.executor.internal.runtime.TaskPool;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks every file that a history reaches, in parallel, and reports each that is unsound. */
record VerificationRun(Resources resources, Options options) {
  private record Finding(Location file, long soundBytes, Optional<LaketenderException> fault) {}

  VerificationReport.Checked verify(ManifestStore history, Failures failures) {
    if (!(history instanceof Verifiable verifiable)) {
      throw new UnsupportedTableException(
          history.name() + ": its format has no checks, so it cannot be verified");
    }
    List<Finding> findings = stillReached(run(verifiable.fileChecks(options)), verifiable);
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

  private List<Finding> run(List<Verifiable.FileCheck> checks) {
    try (TaskPool pool = new TaskPool(resources, options, checks.size())) {
      RewriteContext context = pool.context(pool.newStore(), rows -> {});
      return pool.map(checks, check -> examine(check, context));
    }
  }

  private static Finding examine(Verifiable.FileCheck check, RewriteContext context) {
    Location file = check.location();
    try {
      long size =
          context
              .store()
              .stat(file)
              .orElseThrow(() -> new DamagedFileException(file, "it is missing"))
              .size();
      long expected = check.size().orElse(size);
      if (size != expected) {
        throw new DamagedFileException(
            file, "it has %d bytes instead of %d".formatted(size, expected));
      }
      check.content().accept(context);
      return new Finding(file, size, Optional.empty());
    } catch (RuntimeException e) {
      return new Finding(file, 0, Optional.of(Failures.explain(file.toString(), e)));
    }
  }
}
