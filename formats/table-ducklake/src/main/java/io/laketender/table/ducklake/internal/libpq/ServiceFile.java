package io.laketender.table.ducklake.internal.libpq;

import io.laketender.core.InvalidOptionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a section of {@code pg_service.conf}. */
final class ServiceFile {
  private ServiceFile() {}

  /** The service's keywords, from the user's file, else from the system's. */
  static Map<String, String> read(String service, Map<String, String> environment, Path home) {
    List<Path> files = new ArrayList<>();
    files.add(
        Optional.ofNullable(environment.get("PGSERVICEFILE"))
            .map(Path::of)
            .orElse(home.resolve(".pg_service.conf")));
    Optional.ofNullable(environment.get("PGSYSCONFDIR"))
        .ifPresent(folder -> files.add(Path.of(folder, "pg_service.conf")));
    return files.stream()
        .filter(Files::exists)
        .flatMap(file -> section(file, service).stream())
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    "the PostgreSQL service '%s' is not defined in %s; name its file in PGSERVICEFILE"
                        .formatted(service, files)));
  }

  private static Optional<Map<String, String>> section(Path file, String service) {
    List<String> lines =
        lines(file).stream()
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .dropWhile(line -> !line.startsWith("[" + service + "]"))
            .toList();
    if (lines.isEmpty()) {
      return Optional.empty();
    }
    Map<String, String> keywords = new HashMap<>();
    for (String line : lines.stream().skip(1).takeWhile(next -> !next.startsWith("[")).toList()) {
      String[] pair = line.split("=", 2);
      if (pair.length < 2 || pair[0].equals(Keyword.SERVICE.toString())) {
        throw new InvalidOptionException(
            "%s: the service '%s' has a line that is no setting; write each as keyword=value"
                .formatted(file, service));
      }
      keywords.putIfAbsent(pair[0], pair[1]);
    }
    return Optional.of(keywords);
  }

  private static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException e) {
      throw new InvalidOptionException(
          file + ": the service file cannot be read; check its permissions and encoding", e);
    }
  }
}
