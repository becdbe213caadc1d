package io.laketender.benchmarks.race;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** How the contenders are started, and where their table lies. */
public enum RaceKind {
  /** A new process for each run, timed from its start to its exit. */
  COMMAND(
      "As a command",
      EnumSet.complementOf(
          EnumSet.of(
              Workload.VECTOR_DELETES,
              Workload.HISTORY,
              Workload.INDEXED_BATCHES,
              Workload.INDEXED_VECTORS))),
  /** The same, with the table in a bucket. */
  S3(
      "As a command on S3",
      EnumSet.of(Workload.TRICKLE, Workload.BATCHES, Workload.DELETES, Workload.VECTORS)),
  /** A process that has done the job before, timed from opening the table to closing it. */
  LIBRARY("As a library", EnumSet.allOf(Workload.class));

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<Workload> usualWorkloads;

  RaceKind(String title, Set<Workload> usualWorkloads) {
    this.title = title;
    this.usualWorkloads = usualWorkloads;
  }

  public String title() {
    return title;
  }

  /** Whether the race takes this workload when none is asked for. */
  public boolean usuallyRuns(Workload workload) {
    return usualWorkloads.contains(workload);
  }

  public boolean isWarm() {
    return this == LIBRARY;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
