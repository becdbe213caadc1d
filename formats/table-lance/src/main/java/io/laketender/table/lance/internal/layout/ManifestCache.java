package io.laketender.table.lance.internal.layout;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.proto.DataFragment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What any number of manifests name. Each is read once, and many are read at a time. */
public final class ManifestCache {
  private static final int MIN_MANIFESTS_PER_RANGE = 8;

  private final ObjectStore store;
  private final Workers io;
  private final List<ManifestRange> ranges = new ArrayList<>();
  private final Set<ObjectInfo> loaded = new HashSet<>();

  public ManifestCache(ObjectStore store, Workers io) {
    this.store = store;
    this.io = io;
  }

  /**
   * Reads the files that are new to this cache, best given oldest first.
   *
   * @return false if one had vanished, so that a newer one may have been missed
   */
  public boolean load(Collection<ObjectInfo> files) {
    List<ObjectInfo> fresh = files.stream().filter(file -> !loaded.contains(file)).toList();
    List<List<ObjectInfo>> parts = split(fresh);
    for (ManifestRange range :
        io.map(parts, parts.size(), part -> ManifestRange.scan(store, part))) {
      ranges.add(range);
      range.manifests().forEach(manifest -> loaded.add(manifest.file()));
    }
    return loaded.containsAll(fresh);
  }

  /** The number of manifests read so far. */
  public int size() {
    return loaded.size();
  }

  public Stream<ManifestSummary> manifests() {
    return ranges.stream().flatMap(range -> range.manifests().stream());
  }

  /** Visits every fragment of the chosen manifests, at least once, with one that holds it. */
  public void forEachFragment(
      Predicate<ManifestSummary> chosen, BiConsumer<ManifestSummary, DataFragment> visitor) {
    ranges.forEach(range -> range.forEachFragment(chosen, visitor));
  }

  /** Ranges of about equal bytes: enough to hide a remote store's latency, or to fill the cores. */
  private List<List<ObjectInfo>> split(List<ObjectInfo> files) {
    int wanted = Math.max(store.parallelism(), Runtime.getRuntime().availableProcessors());
    long share = files.stream().mapToLong(ObjectInfo::size).sum() / wanted;
    List<List<ObjectInfo>> parts = new ArrayList<>();
    int start = 0;
    long bytes = 0;
    for (int end = 1; end <= files.size(); end++) {
      bytes += files.get(end - 1).size();
      if (end == files.size() || (bytes > share && end - start >= MIN_MANIFESTS_PER_RANGE)) {
        parts.add(files.subList(start, end));
        start = end;
        bytes = 0;
      }
    }
    return parts;
  }
}
