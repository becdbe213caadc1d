package com.example.lines.adapter;

import static java.util.stream.Collectors.toMap;

import com.example.lines.DataFile;
import com.example.lines.Manifest;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Payload;
import io.laketender.core.storage.Location;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.CompactionPolicy.Budget;
import io.laketender.core.table.CompactionPolicy.Neighbours;
import io.laketender.core.table.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One manifest, in the planner's words. */
record LinesSnapshot(Location root, Manifest manifest, Options options) implements Snapshot {
  private static final long FULL_FILE_BYTES = 4 << 20;

  @Override
  public long version() {
    return manifest.version();
  }

  @Override
  public List<Fragment> fragments() {
    return manifest.files().stream().map(LinesSnapshot::fragment).toList();
  }

  /** One group key for all, since any two files can be merged. */
  private static Fragment fragment(DataFile file) {
    return new Fragment(
        file.id(), file.rows(), file.deleted().size(), file.bytes(), 1, "", false, Optional.empty());
  }

  @Override
  public CompactionPolicy policy() {
    long lines = options.get(LinesFormat.LINES_PER_FILE).orElse(100_000L);
    return new CompactionPolicy(new Neighbours(lines, FULL_FILE_BYTES), 0.1, Budget.UNLIMITED);
  }

  @Override
  public Payload describeRewrite(List<Fragment> sources) {
    Map<Long, DataFile> byId = manifest.files().stream().collect(toMap(DataFile::id, file -> file));
    List<DataFile> files = sources.stream().map(source -> byId.get(source.id())).toList();
    return new FileList(root, files).toPayload();
  }

  @Override
  public boolean isPaused() {
    return false;
  }

  @Override
  public List<String> warnings() {
    return List.of();
  }

  @Override
  public Map<String, String> details() {
    return Map.of();
  }
}
