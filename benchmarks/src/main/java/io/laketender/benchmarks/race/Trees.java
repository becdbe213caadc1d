package io.laketender.benchmarks.race;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Whole directories: cloning, flushing and removing them. */
final class Trees {
  private static final int FLUSHES_AT_ONCE = 16;

  private Trees() {}

  static List<Path> files(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  /** Clones a tree, hard-linking the files that may be shared and copying the rest. */
  static void clone(Path source, Path target, Predicate<Path> shareable) throws IOException {
    for (Path file : files(source)) {
      Path clone = target.resolve(source.relativize(file));
      Files.createDirectories(clone.getParent());
      if (shareable.test(file)) {
        Files.createLink(clone, file);
      } else {
        Files.copy(file, clone, COPY_ATTRIBUTES);
      }
    }
  }

  /** Brings a tree into the page cache. */
  static void read(Path root) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
    for (Path file : files(root)) {
      try (FileChannel channel = FileChannel.open(file)) {
        while (channel.read(buffer) >= 0) {
          buffer.clear();
        }
      }
    }
  }

  /** Writes a tree out now, so that the kernel does not do it during someone's timed run. */
  static void flush(Path root) throws IOException {
    // One at a time, thousands of small files take longer to flush than the race takes to run.
    ForkJoinPool threads = new ForkJoinPool(FLUSHES_AT_ONCE);
    try {
      List<Path> files = files(root);
      threads.submit(() -> files.parallelStream().forEach(Trees::flushFile)).join();
    } finally {
      threads.shutdown();
    }
  }

  private static void flushFile(Path file) {
    try (FileChannel channel = FileChannel.open(file)) {
      channel.force(false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void delete(Path root) throws IOException {
    if (!Files.exists(root)) {
      return;
    }
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
