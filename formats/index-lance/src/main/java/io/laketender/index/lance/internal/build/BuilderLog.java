package io.laketender.index.lance.internal.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Turns what a builder has printed into a reason of one line. */
final class BuilderLog {
  private static final int LONGEST_REASON = 400;

  private BuilderLog() {}

  /** The message of a Rust panic, which follows the line that announces it, or the last line. */
  static String lastWords(Path log) throws IOException {
    List<String> lines =
        new String(Files.readAllBytes(log), UTF_8)
            .lines()
            .filter(line -> !line.isBlank() && !line.startsWith("SLF4J"))
            .toList();
    for (int line = 0; line + 1 < lines.size(); line++) {
      if (lines.get(line).contains("panicked at")) {
        return ": " + oneLine(lines.get(line + 1));
      }
    }
    return lines.isEmpty() ? "" : ": " + oneLine(lines.get(lines.size() - 1));
  }

  static String oneLine(String text) {
    String line = text.strip().replaceAll("\\s+", " ").replaceAll(", /\\S+\\.rs:\\d+:\\d+", "");
    return line.length() > LONGEST_REASON ? line.substring(0, LONGEST_REASON) + "..." : line;
  }
}
