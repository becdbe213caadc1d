package io.laketender.executor.fake;

import io.laketender.core.DamagedFileException;
import io.laketender.core.format.FileFormat;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.option.ValueType;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.table.AutoCleaning;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.History;
import io.laketender.core.table.Inlining;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Preconditions;
import io.laketender.core.table.Snapshot;
import io.laketender.core.table.Verifiable;
import io.laketender.testkit.InMemoryStore;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table whose versions live in memory, and whose data files live in a store. */
public final class FakeTable
    implements ManifestStore, AutoCleaning, Inlining, Preconditions, Verifiable {
  public static final Option<Long> TARGET_ROWS =
      Option.of(
          "target_rows", ValueType.count(1, Long.MAX_VALUE), "Default: 4.", Option.Step.COMPACT);
  public static final Option<Long> MAX_FRAGMENTS =
      Option.of(
          "max_fragments",
          ValueType.count(1, Long.MAX_VALUE),
          "Default: all.",
          Option.Step.COMPACT);

  /** Stands between the executor and each commit, which it carries out by calling the supplier. */
  public volatile Function<Supplier<List<CommitOutcome>>, List<CommitOutcome>> aroundCommit =
      Supplier::get;

  public volatile Runnable beforeSnapshot = () -> {};
  public volatile Runnable beforeCompaction = () -> {};
  public volatile Runnable beforeExpiry = () -> {};
  public volatile Optional<Options> flushOptions = Optional.empty();
  public volatile Optional<Options> storedCleanup = Optional.empty();
  public volatile OptionalLong deleteRequestsPerSecond = OptionalLong.empty();
  public volatile boolean paused;

  /** Another writer changes these just before every commit, in a way that no snapshot shows. */
  public volatile Set<Long> hotFragments = Set.of();

  public final FakeFiles files = new FakeFiles(this);
  public final Map<Long, String> tags = new ConcurrentHashMap<>();
  public final AtomicInteger closes = new AtomicInteger();
  public final Location root;

  final NavigableMap<Long, State> states = new TreeMap<>();
  final InMemoryStore disk;
  private final Clock clock;
  private long nextId;

  record Part(long id, Location file, long rows) {}

  record State(Instant committed, List<Part> parts) {}

  FakeTable(String name, InMemoryStore disk, Clock clock) {
    this.root = Location.parse("mem://bucket/" + name);
    this.disk = disk;
    this.clock = clock;
  }

  /** Commits one version for each text. */
  public synchronized FakeTable append(String... texts) {
    for (String rows : texts) {
      Part part = new Part(nextId, root.resolve("appended-" + nextId++), rows.length());
      disk.put(part.file(), rows.getBytes(StandardCharsets.UTF_8));
      publish(Stream.concat(parts().stream(), Stream.of(part)).toList());
    }
    return this;
  }

  /** Commits a version without this fragment. */
  public synchronized void drop(long id) {
    publish(parts().stream().filter(part -> part.id() != id).toList());
  }

  /** Commits a version that holds a file again, as a restore would. */
  public synchronized void revive(Location file) {
    publish(Stream.concat(parts().stream(), Stream.of(new Part(nextId++, file, 1))).toList());
  }

  /** The rows of each fragment of the latest version. */
  public synchronized List<String> read() {
    return read(states.lastKey());
  }

  public synchronized List<String> read(long version) {
    return states.get(version).parts().stream()
        .map(part -> FakeFiles.read(disk, part.file()))
        .toList();
  }

  public synchronized List<Long> versions() {
    return List.copyOf(states.keySet());
  }

  public Set<Location> storedFiles() {
    return disk.list(root).map(ObjectInfo::location).collect(Collectors.toSet());
  }

  public Set<Location> reachedFiles() {
    return reachedWithout(Set.of());
  }

  @Override
  public String name() {
    return root.name();
  }

  @Override
  public List<String> tables(Options options) {
    return options.get(CommonOptions.TABLE).orElse(name()).equals(name())
        ? List.of(name())
        : List.of();
  }

  @Override
  public synchronized Snapshot snapshot(String table, Options options) {
    beforeSnapshot.run();
    long unlimited = Long.MAX_VALUE;
    CompactionPolicy policy =
        new CompactionPolicy(
            new CompactionPolicy.Neighbours(options.get(TARGET_ROWS).orElse(4L), unlimited),
            1,
            new CompactionPolicy.Budget(
                options.get(MAX_FRAGMENTS).orElse(unlimited), unlimited, unlimited, unlimited));
    return new FakeSnapshot(states.lastKey(), parts(), policy, paused);
  }

  @Override
  public FileFormat fileFormat() {
    return files;
  }

  @Override
  public void checkCompactable(Options options) {
    beforeCompaction.run();
  }

  @Override
  public void checkFilesLocatable(Options options) {}

  @Override
  public void checkOwns(RewriteTask task, Options options) {}

  @Override
  public boolean deletesReplacedFilesAtOnce(Options options) {
    return false;
  }

  @Override
  public Map<String, Options> cleanupsBefore(Options options) {
    return Map.of();
  }

  @Override
  public Optional<Options> flushOptions(Options options) {
    return flushOptions;
  }

  @Override
  public List<CommitOutcome> commit(
      List<RewriteResult> results, Options options, Runnable checkpoint) {
    return aroundCommit.apply(() -> commit(results));
  }

  @Override
  public Optional<Options> autoCleanup(Set<Long> committedVersions, Options options) {
    return storedCleanup;
  }

  @Override
  public synchronized History history(Options options, Instant now) {
    return new FakeHistory(this, options);
  }

  @Override
  public List<FileCheck> fileChecks(Options options) {
    return states.values().stream()
        .flatMap(state -> state.parts().stream())
        .distinct()
        .map(
            part ->
                new FileCheck(
                    part.file(),
                    OptionalLong.of(part.rows()),
                    context -> requireLetters(part.file(), context)))
        .toList();
  }

  @Override
  public void close() {
    closes.incrementAndGet();
  }

  synchronized Set<Location> reachedWithout(Set<Long> expired) {
    return states.entrySet().stream()
        .filter(state -> !expired.contains(state.getKey()))
        .flatMap(state -> state.getValue().parts().stream())
        .map(Part::file)
        .collect(Collectors.toSet());
  }

  synchronized List<Part> parts() {
    return states.isEmpty() ? List.of() : states.lastEntry().getValue().parts();
  }

  /**
   * Like a real adapter, it judges each result against the latest version, not against the others.
   */
  private synchronized List<CommitOutcome> commit(List<RewriteResult> results) {
    List<Part> parts = new ArrayList<>(parts());
    Set<Long> present = parts.stream().map(Part::id).collect(Collectors.toSet());
    List<CommitOutcome> outcomes = new ArrayList<>();
    for (RewriteResult result : results) {
      RewriteResult.NewFragment added = result.fragments().get(0);
      Set<Long> sources =
          result.task().sources().stream().map(Fragment::id).collect(Collectors.toSet());
      if (reachedFiles().contains(added.files().get(0))) {
        outcomes.add(new CommitOutcome.Committed(states.lastKey(), true));
      } else if (!Collections.disjoint(sources, hotFragments)) {
        outcomes.add(new CommitOutcome.Conflicted("a source changed", hotFragments));
      } else if (present.containsAll(sources)) {
        parts.removeIf(part -> sources.contains(part.id()));
        parts.add(new Part(nextId++, added.files().get(0), added.rows()));
        outcomes.add(new CommitOutcome.Committed(states.lastKey() + 1, false));
      } else {
        outcomes.add(new CommitOutcome.Conflicted("a source is gone"));
      }
    }
    if (!parts.equals(parts())) {
      publish(parts);
    }
    return outcomes;
  }

  private void publish(List<Part> parts) {
    states.put(states.isEmpty() ? 1 : states.lastKey() + 1, new State(clock.instant(), parts));
  }

  private static void requireLetters(Location file, RewriteContext context) {
    if (!FakeFiles.read(context.store(), file).chars().allMatch(Character::isLetter)) {
      throw new DamagedFileException(file, "a row is no letter");
    }
  }
}
