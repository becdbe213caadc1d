package io.laketender.storage.local;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Local disk, or a mounted file system that has hard links. */
public final class LocalStore implements ObjectStore {
  private final boolean fsync;

  /** A store whose writes survive a power cut. */
  public LocalStore() {
    this(true);
  }

  /** Without {@code fsync}, a power cut may leave a commit that names incomplete files. */
  public LocalStore(boolean fsync) {
    this.fsync = fsync;
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    try {
      return LocalFiles.attributes(LocalFiles.path(location))
          .filter(BasicFileAttributes::isRegularFile)
          .map(attributes -> LocalFiles.info(location, attributes));
    } catch (IOException e) {
      throw LocalFiles.failure("look at", location, e);
    }
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    if (!target.hasRemaining()) {
      return;
    }
    try (FileChannel file = LocalFiles.open(location)) {
      fill(file, location, position, target);
    } catch (IOException e) {
      throw LocalFiles.failure("read", location, e);
    }
  }

  @Override
  public byte[] readAll(Location location) {
    try (FileChannel file = LocalFiles.open(location)) {
      byte[] content = new byte[Math.toIntExact(file.size())];
      fill(file, location, 0, ByteBuffer.wrap(content));
      return content;
    } catch (IOException e) {
      throw LocalFiles.failure("read", location, e);
    }
  }

  /** Passes over symbolic links below {@code folder}, so that cleanup stays inside its table. */
  @Override
  public Stream<ObjectInfo> list(Location folder) {
    TreeWalk walk = new TreeWalk(folder);
    return StreamSupport.stream(walk, false).onClose(walk::close);
  }

  @Override
  public Set<Location> listFolders(Location folder) {
    try (TreeWalk walk = new TreeWalk(folder)) {
      return walk.topFolders();
    }
  }

  @Override
  public ObjectWriter create(Location location) {
    return StagedFile.create(location, fsync);
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    try (StagedFile file = StagedFile.create(location, fsync)) {
      file.write(ByteBuffer.wrap(content));
      return file.finishIfAbsent();
    }
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    Map<Location, StorageException> failures = new HashMap<>();
    for (Location location : locations) {
      try {
        Files.deleteIfExists(LocalFiles.path(location));
      } catch (IOException e) {
        failures.put(location, LocalFiles.failure("delete", location, e));
      }
    }
    return failures;
  }

  @Override
  public void removeIfEmpty(Location folder) {
    try {
      Path path = LocalFiles.path(folder);
      if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        Files.delete(path);
      }
    } catch (IOException stillInUse) {
      // An empty folder that stays costs nothing but its entry.
    }
  }

  @Override
  public Location canonical(Location location) {
    try {
      return Location.of(LocalFiles.path(location).toRealPath());
    } catch (IOException e) {
      if (LocalFiles.meansAbsent(e) && !location.path().isEmpty()) {
        return canonical(location.parent()).resolve(location.name());
      }
      throw LocalFiles.failure("resolve", location, e);
    }
  }

  private static void fill(FileChannel file, Location location, long position, ByteBuffer target)
      throws IOException {
    long end = position + target.remaining();
    while (target.hasRemaining()) {
      long next = end - target.remaining();
      int count = file.read(LocalFiles.nextChunk(target, next), next);
      if (count < 0) {
        throw StorageException.tooShort(location, end);
      }
      target.position(target.position() + count);
    }
  }
}
