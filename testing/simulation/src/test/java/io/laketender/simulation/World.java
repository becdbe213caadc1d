package io.laketender.simulation;

import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.table.TableFormat;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testkit.ManualClock;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;

/** One table of some format in an in-memory store, with a writer and a reader of its own. */
interface World extends AutoCloseable {
  /** What the simulation lends to a world. */
  record Means(InMemoryStore store, ManualClock clock, Model model, Dice dice) {}

  String target();

  /** The adapter under test, reaching any catalog through this run's faults. */
  TableFormat format(Run run);

  List<Fault.Scope> faultScopes();

  Options randomCompaction();

  Options randomCleanup();

  /**
   * Commits small files, some with deleted rows, so that {@code optimize} has every kind of work.
   */
  void neglect();

  /** The options under which {@code optimize} takes all that work. */
  Options thoroughCompaction();

  /** Takes one random step as the writer, tells the model, and returns the step's name. */
  String write(List<Run> running);

  /** Writes the file of an append, which {@link #finishWriting} commits. */
  void beginAppend();

  /** Gives one row, always the same, new values. */
  void updateHotRow();

  /** The files that a reader of this version opens. */
  Set<Location> filesOf(long version);

  /** Commits or abandons a write that has begun. */
  void finishWriting();

  NavigableSet<Long> versions();

  /** The rows of these versions, sorted by id. Fails if a file is missing. */
  Map<Long, List<Row>> read(Set<Long> versions);

  /** The same by a reader that shares no code with Laketender or with the simulation. */
  Map<Long, List<Row>> judge(Set<Long> versions, Path emptyFolder);

  /** Every file that some version or tag needs. */
  Set<Location> reachable();

  /** Those files, and any that are listed for deletion. */
  default Set<Location> known() {
    return reachable();
  }

  @Override
  default void close() {}
}
