package io.laketender.executor.fake;

import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Payload;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.Snapshot;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** One version of a {@link FakeTable}. A task's payload lists its files. */
record FakeSnapshot(
    long version, List<FakeTable.Part> parts, CompactionPolicy policy, boolean isPaused)
    implements Snapshot {
  @Override
  public List<Fragment> fragments() {
    return parts.stream()
        .map(
            part ->
                new Fragment(
                    part.id(), part.rows(), 0, part.rows(), 1, "", false, Optional.empty()))
        .toList();
  }

  @Override
  public List<String> warnings() {
    return List.of();
  }

  @Override
  public Map<String, String> details() {
    return Map.of();
  }

  @Override
  public Payload describeRewrite(List<Fragment> sources) {
    Set<Long> ids = sources.stream().map(Fragment::id).collect(Collectors.toSet());
    String files =
        parts.stream()
            .filter(part -> ids.contains(part.id()))
            .map(part -> part.file().toString())
            .collect(Collectors.joining("\n"));
    return new Payload(files.getBytes(StandardCharsets.UTF_8));
  }
}
