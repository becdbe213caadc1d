package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import io.laketender.core.table.CompactionPolicy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Merges any files of one group up to a byte target, as DuckLake does. */
record FilePacking(CompactionPolicy.AnyFiles limits) implements Packing {
  private static final int CHEAP_FILES_PER_TARGET = 32;

  @Override
  public Optional<String> sizeObjection(Fragment fragment) {
    if (fragment.bytes() >= limits.targetBytes()) {
      return Optional.of("already full");
    }
    if (fragment.bytes() < limits.minBytes()) {
      return Optional.of("smaller than the minimum file size");
    }
    if (fragment.bytes() >= limits.maxBytes()) {
      return Optional.of("not below the maximum file size");
    }
    return Optional.empty();
  }

  @Override
  public List<List<Fragment>> runs(List<Fragment> fragments, Predicate<Fragment> isCandidate) {
    return List.copyOf(
        fragments.stream()
            .filter(isCandidate)
            .collect(
                Collectors.groupingBy(Fragment::groupKey, LinkedHashMap::new, Collectors.toList()))
            .values());
  }

  /** A bin closes once it has reached the target, so it overshoots by part of one file. */
  @Override
  public List<List<Fragment>> cut(List<Fragment> run) {
    List<List<Fragment>> bins = new ArrayList<>();
    long bytesInBin = 0;
    int start = 0;
    for (int end = 1; end <= run.size(); end++) {
      bytesInBin += run.get(end - 1).bytes();
      if (bytesInBin >= target() || end == run.size()) {
        bins.add(run.subList(start, end));
        start = end;
        bytesInBin = 0;
      }
    }
    return bins;
  }

  @Override
  public long weight(Fragment fragment) {
    return fragment.bytes();
  }

  @Override
  public long target() {
    return limits.targetBytes();
  }

  @Override
  public double fullness(Fragment fragment) {
    return (double) fragment.bytes() / target();
  }

  /** A query of a lake pays for each file of each partition, however small. */
  @Override
  public boolean isCheap(Fragment fragment) {
    return fragment.bytes() < target() / CHEAP_FILES_PER_TARGET;
  }

  @Override
  public long outputs(long liveRows, long bytes) {
    return 1;
  }

  @Override
  public long orderedOutputs(long liveRows, long bytes) {
    return Math.max(1, Math.min(liveRows, Math.round((double) bytes / target())));
  }
}
