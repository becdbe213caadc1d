package io.laketender.benchmarks.ducklake;

import io.laketender.benchmarks.race.Worker;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;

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

  static Worker start(Workload workload) throws IOException {
    return Worker.startJava(StandIn.class, workload.name());
  }

  public static void main(String[] arguments) throws IOException {
    Workload workload = Workload.valueOf(arguments[0]);
    try (DuckDb duckDb = DuckDb.inMemory()) {
      Worker.serve(directory -> duckDb.execute(copy(workload, new LakeLayout(directory))));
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
