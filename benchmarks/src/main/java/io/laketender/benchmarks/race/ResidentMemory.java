package io.laketender.benchmarks.race;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;

/** Reads the high-water mark that Linux keeps for each process. */
final class ResidentMemory {
  private ResidentMemory() {}

  /** Empty on other systems, and once the process has ended. */
  static OptionalLong peakBytes(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
          .findFirst();
    } catch (IOException unavailable) {
      return OptionalLong.empty();
    }
  }
}
