package io.laketender.benchmarks.ducklake;

import static io.laketender.benchmarks.ducklake.DuckDb.literal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.laketender.benchmarks.race.Vocabulary;
import io.laketender.benchmarks.race.Workload;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Has DuckDB write a workload's files, and enters them in a catalog that the extension made. */
public final class LakeInputs {
  private static final String EVENTS =
      """
      COPY (
        SELECT id, concat_ws(' ', %s) AS msg,
          make_timestamp(1700000000000000 + id * 1000 + (hash(id + 0.25) %% 1000)::BIGINT) AS ts,
          getvariable('kinds')[1 + (hash(id::VARCHAR) %% %d)::INT] AS kind,
          random() AS score
        FROM range(%d, %d) rows(id)
      ) TO %s (FIELD_IDS {%s})
      """;
  private static final String DELETES =
      """
      COPY (
        SELECT filename AS file_path, file_row_number AS pos FROM read_parquet(%s) WHERE %s
      ) TO %s (FIELD_IDS {file_path: 2147483646, pos: 2147483645})
      """;

  private LakeInputs() {}

  static void write(Workload workload, int files, LakeLayout lake) throws IOException {
    LakeCase.named("merge_nothing_to_do")
        .loadVerbatim(CatalogKind.DUCKDB, lake.directory())
        .close();
    for (Path foreign : lake.outputs()) {
      Files.delete(foreign);
    }
    try (DuckDb catalog = DuckDb.open(lake.catalog())) {
      setVocabulary(catalog);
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

  /** One file of events, in no lake. */
  public static void writeEvents(int rows, Path file) throws IOException {
    try (DuckDb duckDb = DuckDb.inMemory()) {
      setVocabulary(duckDb);
      duckDb.execute(events(0, rows, file));
    }
  }

  private static void setVocabulary(DuckDb duckDb) throws IOException {
    duckDb.execute("SET VARIABLE words = " + DuckDb.list(Vocabulary.WORDS));
    duckDb.execute("SET VARIABLE kinds = " + DuckDb.list(Vocabulary.KINDS));
  }

  private static String events(long index, int rows, Path file) {
    String words =
        IntStream.range(0, Vocabulary.WORDS_PER_MESSAGE)
            .mapToObj(
                word ->
                    "getvariable('words')[1 + (hash(id * %d + %d) %% %d)::INT]"
                        .formatted(Vocabulary.WORDS_PER_MESSAGE, word, Vocabulary.WORDS.size()))
            .collect(Collectors.joining(", "));
    return EVENTS.formatted(
        words,
        Vocabulary.KINDS.size(),
        index * rows,
        (index + 1) * rows,
        literal(file),
        LakeLayout.FIELD_IDS);
  }

  private static String registration() throws IOException {
    try (InputStream script =
        requireNonNull(LakeInputs.class.getResourceAsStream("register.sql"))) {
      return new String(script.readAllBytes(), UTF_8);
    }
  }
}
