package io.laketender.core.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A local folder that closing removes. If its process is killed, the next one that is made beside
 * it removes it: a folder is in use just as long as the lock on a file in it is held, which the
 * kernel knows across containers and lets go of however a process ends.
 */
public final class ScratchFolder implements Closeable {
  private static final String PREFIX = "laketender-";
  private static final String LOCK = ".laketender-lock-";

  // A process loses its lock on a file by closing any descriptor of it, so it must know its own.
  private static final String OWN_LOCK =
      LOCK
          + ProcessHandle.current().pid()
          + "-"
          + ProcessHandle.current().info().startInstant().orElse(Instant.EPOCH).toEpochMilli();

  private final Path path;
  private final FileChannel lock;

  private ScratchFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Makes a new one in {@code parent}, which it creates if need be. */
  public static ScratchFolder below(Path parent) throws IOException {
    return takeOver(Files.createTempDirectory(Files.createDirectories(parent), PREFIX));
  }

  /** Takes over a folder that was made for this process, and is named {@code laketender-…}. */
  public static ScratchFolder takeOver(Path made) throws IOException {
    Path folder = made.toAbsolutePath();
    // It gets its name only when it is held, or another process could find it free.
    Path draft = folder.resolve(".locking");
    FileChannel lock = FileChannel.open(draft, CREATE_NEW, WRITE);
    try {
      if (lock.tryLock() != null) {
        Files.move(draft, folder.resolve(OWN_LOCK), ATOMIC_MOVE);
        removeAbandonedBeside(folder);
      }
    } catch (IOException | DirectoryIteratorException e) {
      // The folder serves its purpose on a file system without locks too.
      log(folder, e);
    }
    return new ScratchFolder(folder, lock);
  }

  /** Absolute. */
  public Path path() {
    return path;
  }

  @Override
  public void close() throws IOException {
    remove(path, lock);
  }

  private static void removeAbandonedBeside(Path own) throws IOException {
    try (DirectoryStream<Path> siblings =
        Files.newDirectoryStream(own.resolve(".."), PREFIX + "*")) {
      for (Path sibling : siblings) {
        try {
          // Another user could swap a part of their folder for a link while it is being removed.
          if (Files.isDirectory(sibling, NOFOLLOW_LINKS)
              && Files.getOwner(sibling, NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
            removeIfAbandoned(sibling);
          }
        } catch (IOException | DirectoryIteratorException e) {
          log(sibling, e);
        }
      }
    }
  }

  private static void removeIfAbandoned(Path folder) throws IOException {
    try (DirectoryStream<Path> locks = Files.newDirectoryStream(folder, LOCK + "*")) {
      for (Path file : locks) {
        if (!file.endsWith(OWN_LOCK)) {
          removeIfFree(folder, file);
        }
      }
    }
  }

  /** One thread at a time, since two locks of one process on one file would clash. */
  private static synchronized void removeIfFree(Path folder, Path lockFile) throws IOException {
    try (FileChannel lock = FileChannel.open(lockFile, WRITE)) {
      if (lock.tryLock() != null) {
        remove(folder, lock);
      }
    } catch (OverlappingFileLockException e) {
      log(folder, e);
    }
  }

  /** The lock file goes last, so that a removal that is cut short is taken up again. */
  private static void remove(Path folder, FileChannel lock) throws IOException {
    List<Path> paths;
    try (lock;
        Stream<Path> tree = Files.walk(folder)) {
      Map<Boolean, List<Path>> parts =
          tree.sorted(Comparator.reverseOrder())
              .collect(Collectors.partitioningBy(path -> holdsTheLock(folder, path)));
      for (Path content : parts.getOrDefault(false, List.of())) {
        Files.deleteIfExists(content);
      }
      paths = parts.getOrDefault(true, List.of());
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
    for (Path last : paths) {
      Files.deleteIfExists(last);
    }
  }

  private static boolean holdsTheLock(Path folder, Path path) {
    return path.equals(folder) || folder.relativize(path).toString().startsWith(LOCK);
  }

  private static void log(Path folder, Exception failure) {
    System.getLogger(ScratchFolder.class.getName())
        .log(Level.DEBUG, "Passing over the scratch folder " + folder, failure);
  }
}
