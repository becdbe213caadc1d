package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import io.laketender.core.table.CompactionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Merges unbroken runs of neighbours up to a row target, as Lance does. */
record NeighbourPacking(CompactionPolicy.Neighbours limits) implements Packing {
  @Override
  public Optional<String> sizeObjection(Fragment fragment) {
    boolean full =
        fragment.rows() >= limits.targetRows() || fragment.bytes() >= limits.maxBytesPerFile();
    return full ? Optional.of("already full") : Optional.empty();
  }

  @Override
  public List<List<Fragment>> runs(List<Fragment> fragments, Predicate<Fragment> isCandidate) {
    List<List<Fragment>> runs = new ArrayList<>();
    List<Fragment> run = null;
    for (Fragment fragment : fragments) {
      if (!isCandidate.test(fragment)) {
        run = null;
        continue;
      }
      if (run == null || !run.get(0).groupKey().equals(fragment.groupKey())) {
        run = new ArrayList<>();
        runs.add(run);
      }
      run.add(fragment);
    }
    return runs;
  }

  /**
   * Cuts only where both sides reach the target, so that no small remainder is stranded: ten
   * fragments of 200 rows with a target of 500 give bins of 600, 600 and 800.
   */
  @Override
  public List<List<Fragment>> cut(List<Fragment> run) {
    List<List<Fragment>> bins = new ArrayList<>();
    long rowsAhead = run.stream().mapToLong(Fragment::liveRows).sum();
    long rowsInBin = 0;
    int start = 0;
    for (int end = 1; end < run.size(); end++) {
      long rows = run.get(end - 1).liveRows();
      rowsInBin += rows;
      rowsAhead -= rows;
      if (rowsInBin >= target() && rowsAhead >= target()) {
        bins.add(run.subList(start, end));
        start = end;
        rowsInBin = 0;
      }
    }
    bins.add(run.subList(start, run.size()));
    return bins;
  }

  @Override
  public long weight(Fragment fragment) {
    return fragment.liveRows();
  }

  @Override
  public long target() {
    return limits.targetRows();
  }

  @Override
  public double fullness(Fragment fragment) {
    return Math.max(
        (double) fragment.rows() / target(), (double) fragment.bytes() / limits.maxBytesPerFile());
  }

  @Override
  public boolean isCheap(Fragment fragment) {
    return false;
  }

  @Override
  public long outputs(long liveRows, long bytes) {
    long byRows = Math.max(1, liveRows / limits.targetRows());
    long byBytes = (bytes - 1) / limits.maxBytesPerFile() + 1;
    return Math.min(liveRows, Math.max(byRows, byBytes));
  }

  @Override
  public long orderedOutputs(long liveRows, long bytes) {
    return outputs(liveRows, bytes);
  }
}
