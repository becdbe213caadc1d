package io.laketender.benchmarks.ducklake;

import static io.laketender.benchmarks.ducklake.DuckDb.literal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.laketender.benchmarks.race.Workload;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Has DuckDB write a workload's files, and enters them in a catalog that the extension made. */
final class StandInInputs {
  private static final String EVENTS = "COPY (%s) TO %s (FIELD_IDS {%s})";
  private static final String DELETES =
      """
      COPY (
        SELECT filename AS file_path, file_row_number AS pos FROM read_parquet(%s) WHERE %s
      ) TO %s (FIELD_IDS {file_path: 2147483646, pos: 2147483645})
      """;

  private StandInInputs() {}

  static void write(Workload workload, int files, LakeLayout lake) throws IOException {
    LakeCase.named("merge_nothing_to_do")
        .loadVerbatim(CatalogKind.DUCKDB, lake.directory())
        .close();
    for (Path foreign : lake.outputs()) {
      Files.delete(foreign);
    }
    try (DuckDb catalog = DuckDb.open(lake.catalog())) {
      catalog.execute(Events.VOCABULARY);
      for (int index = 0; index < files; index++) {
        catalog.execute(events(index, workload.rowsPerFile(), lake.input(index)));
        if (workload.hasDeletes()) {
          catalog.execute(
              DELETES.formatted(
                  literal(lake.input(index)),
                  Workload.DELETED_ROWS,
                  literal(lake.deletesOfInput(index))));
        }
      }
      catalog.execute("SET VARIABLE folder = " + literal(lake.tableFolder()));
      catalog.execute(registration());
    }
  }

  private static String events(long index, int rows, Path file) {
    return EVENTS.formatted(Events.query(index, rows), literal(file), LakeLayout.FIELD_IDS);
  }

  private static String registration() throws IOException {
    try (InputStream script =
        requireNonNull(StandInInputs.class.getResourceAsStream("register.sql"))) {
      return new String(script.readAllBytes(), UTF_8);
    }
  }
}
