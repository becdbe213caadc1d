package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import io.laketender.core.table.CompactionPolicy;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What differs between the binning policies. */
interface Packing {
  static Packing of(CompactionPolicy.Binning binning) {
    return binning instanceof CompactionPolicy.Neighbours neighbours
        ? new NeighbourPacking(neighbours)
        : new FilePacking((CompactionPolicy.AnyFiles) binning);
  }

  /** Why a fragment's size rules out merging it, if it does. */
  Optional<String> sizeObjection(Fragment fragment);

  /** Divides the candidates into runs, whose members may be merged with each other. */
  List<List<Fragment>> runs(List<Fragment> fragments, Predicate<Fragment> isCandidate);

  /** Cuts a run into consecutive bins. */
  List<List<Fragment>> cut(List<Fragment> run);

  /** What a fragment adds to a bin, in the unit of {@link #target}. */
  long weight(Fragment fragment);

  long target();

  /** How much of its limit a fragment has reached, where 1 is all of it. */
  double fullness(Fragment fragment);

  /** Whether rewriting a fragment costs so little that it should never wait for others. */
  boolean isCheap(Fragment fragment);

  /** How many fragments a rewrite of this much, which is more than nothing, will make. */
  long outputs(long liveRows, long bytes);

  /** The same for a rewrite that puts rows in order, whose bin may have any size. */
  long orderedOutputs(long liveRows, long bytes);
}
