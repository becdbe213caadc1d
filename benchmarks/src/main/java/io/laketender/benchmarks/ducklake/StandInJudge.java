package io.laketender.benchmarks.ducklake;

import io.laketender.benchmarks.race.Suite.Contents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads the lake's table with DuckDB. */
final class StandInJudge {
  private static final String WITHOUT_DELETED =
      """
       AS stored ANTI JOIN read_parquet(%s) AS deleted
      ON parse_filename(stored.filename) = parse_filename(deleted.file_path)
        AND stored.file_row_number = deleted.pos
      """;

  private StandInJudge() {}

  static Contents contents(LakeLayout lake) throws IOException {
    try (DuckDb catalog = DuckDb.open(lake.catalog())) {
      boolean standIn = Files.exists(lake.standInOutput());
      List<Path> files = standIn ? lake.outputs() : current(catalog, lake, "data_file");
      List<Path> deletes = standIn ? List.of() : current(catalog, lake, "delete_file");
      String rows =
          "read_parquet(%s)".formatted(DuckDb.list(files))
              + (deletes.isEmpty() ? "" : WITHOUT_DELETED.formatted(DuckDb.list(deletes)));
      List<String> totals =
          catalog.values(
              "SELECT count(*), bit_xor(hash(%s)), (SELECT count(*) FROM ducklake_snapshot) FROM %s"
                  .formatted(LakeLayout.COLUMNS, rows));
      return new Contents(
          Long.parseLong(totals.get(0)),
          Long.parseUnsignedLong(totals.get(1)),
          files.size(),
          files.stream().mapToLong(file -> file.toFile().length()).sum(),
          Long.parseLong(totals.get(2)),
          0);
    }
  }

  /** Reads every column of the new files' rows that meet a condition. */
  static void read(LakeLayout lake, String condition) throws IOException {
    try (DuckDb duckDb = DuckDb.inMemory()) {
      duckDb.execute(
          "SELECT bit_xor(hash(%s)) FROM read_parquet(%s) WHERE %s"
              .formatted(LakeLayout.COLUMNS, DuckDb.list(lake.outputs()), condition));
    }
  }

  private static List<Path> current(DuckDb catalog, LakeLayout lake, String kind)
      throws IOException {
    return catalog
        .values("SELECT path FROM ducklake_" + kind + " WHERE end_snapshot IS NULL")
        .stream()
        .map(lake.tableFolder()::resolve)
        .toList();
  }
}
