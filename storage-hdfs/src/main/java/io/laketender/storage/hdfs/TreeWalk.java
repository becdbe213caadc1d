package io.laketender.storage.hdfs;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RemoteIterator;

/** Lists a tree a page at a time. Unlike Hadoop's own walk, it tolerates folders that vanish. */
final class TreeWalk extends Spliterators.AbstractSpliterator<ObjectInfo> {
  private final Clusters clusters;
  private final Deque<Location> waiting = new ArrayDeque<>();
  private Location folder;
  private Optional<RemoteIterator<FileStatus>> listing;

  TreeWalk(Clusters clusters, Location root) {
    super(Long.MAX_VALUE, DISTINCT | NONNULL);
    this.clusters = clusters;
    folder = root;
    listing = clusters.unlessAbsent(root, FileSystem::listStatusIterator);
  }

  @Override
  public boolean tryAdvance(Consumer<? super ObjectInfo> action) {
    Optional<ObjectInfo> file = nextInFolder();
    while (file.isEmpty() && !waiting.isEmpty()) {
      folder = waiting.pop();
      listing = clusters.unlessAbsent(folder, FileSystem::listStatusIterator);
      file = nextInFolder();
    }
    file.ifPresent(action);
    return file.isPresent();
  }

  /** The folders directly below the root, in place of a walk. */
  Set<Location> topFolders() {
    while (nextInFolder().isPresent()) {
      // Passing the files collects the folders.
    }
    return Set.copyOf(waiting);
  }

  private Optional<ObjectInfo> nextInFolder() {
    return listing
        .flatMap(entries -> clusters.unlessAbsent(folder, (files, path) -> nextFile(entries)))
        .flatMap(Function.identity());
  }

  private Optional<ObjectInfo> nextFile(RemoteIterator<FileStatus> entries) throws IOException {
    while (entries.hasNext()) {
      FileStatus entry = entries.next();
      Location location =
          new Location(folder.scheme(), folder.authority(), entry.getPath().toUri().getPath());
      if (entry.isDirectory()) {
        waiting.push(location);
      } else if (entry.isFile() && location.isWithin(folder) && !location.equals(folder)) {
        return Optional.of(HdfsStore.info(location, entry));
      }
    }
    return Optional.empty();
  }
}
