package io.laketender.benchmarks.ducklake;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Where the parts of the benchmark's lake are. */
record LakeLayout(Path directory) {
  static final String COLUMNS = "id, msg, ts, kind, score";
  static final String FIELD_IDS = "id: 1, msg: 2, ts: 3, kind: 4, score: 5";
  private static final String INPUT_PREFIX = "ducklake-input-";
  private static final String DELETES_SUFFIX = "-delete.parquet";

  Path catalog() {
    return directory.resolve("catalog.ducklake");
  }

  Path dataPath() {
    return directory.resolve("data");
  }

  Path tableFolder() {
    return dataPath().resolve("main/t");
  }

  Path input(int index) {
    return tableFolder().resolve(INPUT_PREFIX + "%07d.parquet".formatted(index));
  }

  Path deletesOfInput(int index) {
    return tableFolder().resolve(INPUT_PREFIX + "%07d".formatted(index) + DELETES_SUFFIX);
  }

  Path standInOutput() {
    return tableFolder().resolve("stand-in.parquet");
  }

  List<Path> inputs() throws IOException {
    return dataFiles(true);
  }

  /** The files that a contender has written. */
  List<Path> outputs() throws IOException {
    return dataFiles(false);
  }

  private List<Path> dataFiles(boolean inputs) throws IOException {
    try (Stream<Path> files = Files.list(tableFolder())) {
      return files
          .filter(file -> file.getFileName().toString().startsWith(INPUT_PREFIX) == inputs)
          .filter(file -> !file.toString().endsWith(DELETES_SUFFIX))
          .sorted()
          .toList();
    }
  }
}
