package io.laketender.executor.fake;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.table.CleanupPolicy;
import io.laketender.core.table.History;
import io.laketender.core.table.Retention;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The versions of a {@link FakeTable}, with Lance's default retention. Each takes 100 bytes. */
final class FakeHistory implements History {
  private static final long VERSION_BYTES = 100;
  private static final Duration WEEK = Duration.ofDays(7);

  private final FakeTable table;
  private final Options options;
  private final List<Version> versions = new ArrayList<>();
  private final Set<Location> named;

  FakeHistory(FakeTable table, Options options) {
    this.table = table;
    this.options = options;
    this.named = table.reachedFiles();
    table.states.forEach(
        (number, state) ->
            versions.add(
                new Version(
                    number,
                    state.committed(),
                    Stream.ofNullable(table.tags.get(number)).toList())));
  }

  @Override
  public List<Version> versions() {
    return versions;
  }

  @Override
  public CleanupPolicy policy() {
    return new CleanupPolicy(
        Retention.KEEP_ALL.overriddenBy(options).orElse(WEEK),
        options.isOn(CommonOptions.DELETE_UNVERIFIED)
            ? CleanupPolicy.Orphans.ALL
            : CleanupPolicy.Orphans.abandoned(Cutoff.age(WEEK)),
        table.deleteRequestsPerSecond);
  }

  @Override
  public Location scratchFolder() {
    return table.root;
  }

  @Override
  public List<String> warnings() {
    return List.of();
  }

  @Override
  public List<UnreachedFile> unreached(Set<Long> expired, List<RewriteTask> planned) {
    Set<Long> replaced =
        planned.stream()
            .flatMap(task -> task.sources().stream())
            .map(Fragment::id)
            .collect(Collectors.toSet());
    Set<Location> reached = new HashSet<>(table.reachedWithout(expired));
    table.parts().stream()
        .filter(part -> !replaced.contains(part.id()))
        .forEach(part -> reached.add(part.file()));
    return storedExcept(reached);
  }

  @Override
  public long storedBytes() {
    return table.disk.list(table.root).mapToLong(ObjectInfo::size).sum()
        + VERSION_BYTES * versions.size();
  }

  @Override
  public long metadataBytes(Set<Long> numbers) {
    return VERSION_BYTES * numbers.size();
  }

  @Override
  public Expired expire(Set<Long> numbers) {
    table.beforeExpiry.run();
    Set<Long> free =
        numbers.stream()
            .filter(number -> !table.tags.containsKey(number))
            .collect(Collectors.toSet());
    table.states.keySet().removeAll(free);
    return new Expired(free, Map.of());
  }

  @Override
  public void deleted(List<Location> files) {}

  @Override
  public List<UnreachedFile> stillUnreached(List<UnreachedFile> files) {
    Set<Location> reached = table.reachedFiles();
    return files.stream().filter(file -> !reached.contains(file.file().location())).toList();
  }

  private List<UnreachedFile> storedExcept(Set<Location> reached) {
    return table
        .disk
        .list(table.root)
        .filter(file -> !reached.contains(file.location()))
        .sorted(Comparator.comparing(ObjectInfo::location))
        .map(file -> new UnreachedFile(file, named.contains(file.location())))
        .toList();
  }
}
