package io.laketender.index.lance.internal.remap;

import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of a stored segment. */
final class SegmentFolder {
  private final ObjectStore store;
  private final Location folder;
  private final SortedMap<String, Long> sizes = new TreeMap<>();

  SegmentFolder(ObjectStore store, Location folder, IndexSegment segment) {
    this.store = store;
    this.folder = folder;
    segment.getFilesList().forEach(file -> sizes.put(file.getPath(), file.getSizeBytes()));
    if (sizes.isEmpty() || sizes.containsValue(0L)) {
      try (Stream<ObjectInfo> files = store.list(folder)) {
        files.forEach(file -> sizes.put(file.location().relativeTo(folder), file.size()));
      }
    }
  }

  List<String> names() {
    return List.copyOf(sizes.keySet());
  }

  /** Throws unless every file has a name of this pattern: another might hold addresses too. */
  void requireNames(Pattern known) {
    for (String name : sizes.keySet()) {
      if (!known.matcher(name).matches()) {
        throw new UnsupportedTableException("its file " + name + " is of an unknown kind");
      }
    }
  }

  /** Opens the one file whose name ends so. */
  IndexFileReader openOnly(String suffix) {
    List<String> names = names().stream().filter(name -> name.endsWith(suffix)).toList();
    if (names.size() != 1) {
      throw new UnsupportedTableException(
          "it has %d files named %s".formatted(names.size(), suffix));
    }
    return open(names.get(0));
  }

  IndexFileReader open(String name) {
    return new IndexFileReader(OpenFile.open(store, locationOf(name), sizeOf(name)));
  }

  Location locationOf(String name) {
    return folder.resolve(name);
  }

  long sizeOf(String name) {
    return Objects.requireNonNull(sizes.get(name));
  }
}
