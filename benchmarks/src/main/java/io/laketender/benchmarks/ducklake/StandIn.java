package io.laketender.benchmarks.ducklake;

import io.laketender.benchmarks.race.ColdCommand;
import io.laketender.benchmarks.race.Contender.Runner;
import io.laketender.benchmarks.race.Job;
import io.laketender.benchmarks.race.RaceKind;
import io.laketender.benchmarks.race.Worker;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Stands in for the DuckLake extension: DuckDB copies the same rows, with the column that the
 * extension embeds. It reads no delete file and commits nothing, so it is the faster of the two.
 */
public final class StandIn {
  private static final String MERGE =
      """
      COPY (SELECT %s, file_index::BIGINT + 2 AS _ducklake_internal_snapshot_id FROM read_parquet(%s))
      TO %s (FIELD_IDS {%s, _ducklake_internal_snapshot_id: 2147483539})
      """;
  private static final String REWRITE =
      """
      COPY (SELECT %s, id AS _ducklake_internal_row_id FROM read_parquet(%s) WHERE NOT (%s))
      TO %s (FIELD_IDS {%s, _ducklake_internal_row_id: 2147483540})
      """;

  private StandIn() {}

  static Runner start(RaceKind kind, Workload workload) throws IOException {
    return kind.isWarm()
        ? Worker.startJava(StandIn.class, workload.name())
        : new ColdCommand(it -> Worker.java(StandIn.class, workload.name(), it.toString()));
  }

  /** Takes the workload, and a directory if it is to work on that one alone. */
  public static void main(String[] arguments) throws IOException {
    Workload workload = Workload.valueOf(arguments[0]);
    try (DuckDb duckDb = DuckDb.inMemory()) {
      Job job = directory -> duckDb.execute(copy(workload, new LakeLayout(directory)));
      if (arguments.length > 1) {
        job.run(Path.of(arguments[1]));
      } else {
        Worker.serve(job);
      }
    }
  }

  private static String copy(Workload workload, LakeLayout lake) throws IOException {
    String inputs = DuckDb.list(lake.inputs());
    String output = DuckDb.literal(lake.standInOutput());
    return workload.hasDeletes()
        ? REWRITE.formatted(
            LakeLayout.COLUMNS, inputs, Workload.DELETED_ROWS, output, LakeLayout.FIELD_IDS)
        : MERGE.formatted(LakeLayout.COLUMNS, inputs, output, LakeLayout.FIELD_IDS);
  }
}
