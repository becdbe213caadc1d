package io.laketender.benchmarks.ducklake;

import io.laketender.benchmarks.race.Contender;
import io.laketender.benchmarks.race.LaketenderContenders;
import io.laketender.benchmarks.race.RaceKind;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Where the parts of the benchmark's lake are. */
record LakeLayout(Path directory) {
  static final String COLUMNS = "id, msg, ts, kind, score";
  static final String FIELD_IDS = "id: 1, msg: 2, ts: 3, kind: 4, score: 5";
  private static final String INPUT_PREFIX = "ducklake-input-";
  private static final String DELETES_SUFFIX = "-delete.parquet";

  /** Laketender's entry, with the one step that the peer takes. */
  static Contender laketender(
      LaketenderContenders laketender, RaceKind kind, Workload workload, List<String> more) {
    LakeLayout clone = new LakeLayout(Path.of(LaketenderContenders.DIRECTORY));
    List<String> options = new ArrayList<>(List.of("data_path=" + clone.dataPath() + "/"));
    options.addAll(
        switch (workload) {
          case DELETES -> List.of("compact_only=rewrite", "delete_threshold=0.1");
          case INLINED -> List.of("compact_only=flush");
          default -> List.of("compact_only=merge");
        });
    options.addAll(more);
    List<String> call = LaketenderContenders.call(workload, "ducklake:" + clone.catalog(), options);
    return laketender.of(kind, call, Path::toString);
  }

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
