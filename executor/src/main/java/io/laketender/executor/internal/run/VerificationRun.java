package io.laketender.executor.internal.run;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.Options;
import io.laketender.core.report.VerificationReport;
import io.laketender.core.storage.Location;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Verifiable;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.executor.internal.runtime.TaskPool;
import java.util.List;
import java.util.Optional;

/** Checks every file that a history reaches, in parallel, and reports each that is unsound. */
record VerificationRun(Resources resources, Options options) {
  private record Finding(long soundBytes, Optional<LaketenderException> fault) {}

  VerificationReport.Checked verify(ManifestStore history, Failures failures) {
    if (!(history instanceof Verifiable verifiable)) {
      throw new UnsupportedTableException(
          history.name() + ": its format has no checks, so it cannot be verified");
    }
    List<Finding> findings = run(verifiable.fileChecks(options));
    List<LaketenderException> faults =
        findings.stream().flatMap(finding -> finding.fault().stream()).toList();
    faults.forEach(fault -> failures.add(history.name(), fault));
    return new VerificationReport.Checked(
        history.name(),
        findings.size(),
        faults.size(),
        findings.stream().mapToLong(Finding::soundBytes).sum());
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
      return new Finding(size, Optional.empty());
    } catch (RuntimeException e) {
      return new Finding(0, Optional.of(Failures.explain(file.toString(), e)));
    }
  }
}
