package io.laketender.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is on disk, seen without the code under test. */
final class Disk {
  private Disk() {}

  /** The size of each file below a folder. */
  static Map<Path, Long> files(Path folder) {
    try (Stream<Path> paths = Files.walk(folder)) {
      return new TreeMap<>(
          paths
              .filter(Files::isRegularFile)
              .collect(Collectors.toMap(file -> file, file -> file.toFile().length())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static long bytes(Path folder) {
    return files(folder).values().stream().mapToLong(Long::longValue).sum();
  }

  static Path anyFile(Path folder) {
    return files(folder).keySet().iterator().next();
  }
}
