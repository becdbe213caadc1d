package io.laketender.table.lance.internal.layout;

import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.internal.proto.DataFragment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What any number of manifests name. Each is read once, and many are read at a time. */
public final class ManifestLedger {
  private static final int MIN_MANIFESTS_PER_RUN = 8;

  private final ObjectStore store;
  private final Executor io;
  private final List<ManifestRun> runs = new ArrayList<>();
  private final Set<ObjectInfo> loaded = new HashSet<>();

  public ManifestLedger(ObjectStore store, Executor io) {
    this.store = store;
    this.io = io;
  }

  /**
   * Reads the files that are new to this ledger, best given oldest first.
   *
   * @return false if one had vanished, so that a newer one may have been missed
   */
  public boolean load(Collection<ObjectInfo> files) {
    List<ObjectInfo> fresh = files.stream().filter(file -> !loaded.contains(file)).toList();
    for (ManifestRun run :
        Listings.overlapped(io, split(fresh), part -> ManifestRun.scan(store, part))) {
      runs.add(run);
      run.manifests().forEach(manifest -> loaded.add(manifest.file()));
    }
    return loaded.containsAll(fresh);
  }

  /** The number of manifests read so far. */
  public int size() {
    return loaded.size();
  }

  public Stream<ManifestSummary> manifests() {
    return runs.stream().flatMap(run -> run.manifests().stream());
  }

  /** Visits every fragment of the chosen manifests, at least once, with one that holds it. */
  public void forEachFragment(
      Predicate<ManifestSummary> chosen, BiConsumer<ManifestSummary, DataFragment> visitor) {
    runs.forEach(run -> run.forEachFragment(chosen, visitor));
  }

  /** Runs of about equal bytes: enough to hide a remote store's latency, or to fill the cores. */
  private List<List<ObjectInfo>> split(List<ObjectInfo> files) {
    int wanted = Math.max(store.parallelism(), Runtime.getRuntime().availableProcessors());
    long share = files.stream().mapToLong(ObjectInfo::size).sum() / wanted;
    List<List<ObjectInfo>> parts = new ArrayList<>();
    int start = 0;
    long bytes = 0;
    for (int end = 1; end <= files.size(); end++) {
      bytes += files.get(end - 1).size();
      if (end == files.size() || (bytes > share && end - start >= MIN_MANIFESTS_PER_RUN)) {
        parts.add(files.subList(start, end));
        start = end;
        bytes = 0;
      }
    }
    return parts;
  }
}
