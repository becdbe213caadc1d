package io.laketender.executor.internal.compaction;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsettledCommitException;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.RemainingWork;
import io.laketender.core.report.Skip;
import io.laketender.core.table.CommitOutcome;
import io.laketender.planner.internal.Contention;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one run has done to one table so far. */
final class TableTally {
  private final String table;
  private final List<CompactionReport.Rewrite> rewrites = new ArrayList<>();
  private final Set<Long> committedVersions = new HashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final List<Skip> skips = new ArrayList<>();
  private final Set<Long> contended = new HashSet<>();
  private List<Fragment> secondPlan = List.of();
  private Set<Long> firstIds = Set.of();
  private int plans;
  private RemainingWork remaining = RemainingWork.NONE;
  private long firstVersion = Long.MAX_VALUE;
  private long version;
  private @Nullable LaketenderException unsettled;

  TableTally(String table) {
    this.table = table;
  }

  /**
   * The table's fragments as the next plan is to see them. One conflict may be chance, so the
   * second plan takes them all again; later ones avoid what has changed since.
   */
  List<Fragment> toPlanOn(List<Fragment> current) {
    if (++plans == 2) {
      secondPlan = current;
    }
    return plans <= 2 ? current : new Contention(secondPlan, contended).avoidedIn(current);
  }

  /** Leaves out what the first plan did not have, lest a forced rewrite take its own output. */
  List<Fragment> withoutNewcomers(List<Fragment> current) {
    if (plans == 1) {
      firstIds = current.stream().map(Fragment::id).collect(Collectors.toSet());
    }
    return current.stream()
        .map(each -> firstIds.contains(each.id()) ? each : each.excluded("written during this run"))
        .toList();
  }

  /** Notes a new plan, whose skips replace those of the plan before. */
  void planned(CompactionReport.Table plan) {
    sawVersion(plan.version());
    skips.clear();
    skips.addAll(plan.skips());
    remaining = plan.remaining();
    warnings.addAll(plan.warnings());
  }

  void sawVersion(long seen) {
    firstVersion = Math.min(firstVersion, seen);
    version = Math.max(version, seen);
  }

  void record(RewriteResult result, CommitOutcome outcome) {
    if (outcome instanceof CommitOutcome.Committed committed) {
      recordCommit(result, committed);
    } else if (outcome instanceof CommitOutcome.Conflicted conflicted) {
      contended.addAll(conflicted.changedSources());
      skip(result, "lost to another writer: " + conflicted.reason(), true);
    } else if (outcome instanceof CommitOutcome.Unknown unknown) {
      unsettled = unknown.cause();
    }
  }

  private void recordCommit(RewriteResult result, CommitOutcome.Committed committed) {
    version = Math.max(version, committed.version());
    if (committed.earlier()) {
      skip(result, "already committed in version " + committed.version(), false);
      return;
    }
    committedVersions.add(committed.version());
    warnings.addAll(committed.warnings());
    List<RewriteResult.NewFragment> added = result.fragments();
    rewrites.add(
        new CompactionReport.Rewrite(
            result.task().sources(),
            added.size(),
            added.stream().mapToInt(fragment -> fragment.files().size()).sum(),
            added.stream().mapToLong(RewriteResult.NewFragment::bytes).sum()));
  }

  private void skip(RewriteResult result, String reason, boolean blocked) {
    skips.add(
        new Skip(reason, result.task().sources().stream().map(Fragment::id).toList(), blocked));
  }

  void throwIfUnsettled() {
    if (unsettled != null) {
      throw new UnsettledCommitException(table, unsettled);
    }
  }

  long firstVersion() {
    return firstVersion;
  }

  Set<Long> committedVersions() {
    return committedVersions;
  }

  List<CompactionReport.Rewrite> rewrites() {
    return rewrites;
  }

  CompactionReport.Table report() {
    return new CompactionReport.Table(
        table, version, rewrites, Skip.merged(skips), remaining, List.copyOf(warnings));
  }
}
