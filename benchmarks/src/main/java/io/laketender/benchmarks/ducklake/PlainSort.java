package io.laketender.benchmarks.ducklake;

import io.laketender.benchmarks.race.Worker;
import java.io.IOException;
import java.nio.file.Path;

/** A process that has the embedded DuckDB copy a lake's rows to one file, in order. */
public final class PlainSort {
  private PlainSort() {}

  /** The argument is DuckDB's memory limit in bytes. */
  public static void main(String[] arguments) throws IOException {
    Worker.serve(
        directory -> {
          try (DuckDb duckDb = DuckDb.inMemory()) {
            String files = DuckDb.literal(new LakeLayout(directory).tableFolder() + "/*.parquet");
            duckDb.execute(
                statements("read_parquet(" + files + ")", directory, Long.parseLong(arguments[0])));
          }
        });
  }

  static String statements(String rows, Path directory, long memory) {
    return "SET memory_limit = '%dB'; SET temp_directory = %s; COPY (FROM %s ORDER BY score) TO %s"
        .formatted(
            memory,
            DuckDb.literal(directory.resolve("spill")),
            rows,
            DuckDb.literal(directory.resolve("sorted.parquet")));
  }
}
