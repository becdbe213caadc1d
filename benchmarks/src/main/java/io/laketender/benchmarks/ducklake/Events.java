package io.laketender.benchmarks.ducklake;

import io.laketender.benchmarks.race.Vocabulary;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The events, in DuckDB's SQL. */
final class Events {
  static final String SELECTIVE_FILTER = "id BETWEEN 500 AND 999";

  /** Has to run before {@link #query} on each connection. */
  static final String VOCABULARY =
      "SET VARIABLE words = %s; SET VARIABLE kinds = %s"
          .formatted(DuckDb.list(Vocabulary.WORDS), DuckDb.list(Vocabulary.KINDS));

  private static final String QUERY =
      """
      SELECT id, concat_ws(' ', %s) AS msg,
        make_timestamp(1700000000000000 + id * 1000 + (hash(id + 0.25) %% 1000)::BIGINT) AS ts,
        getvariable('kinds')[1 + (hash(id::VARCHAR) %% %d)::INT] AS kind,
        random() AS score
      FROM range(%d, %d) rows(id)
      """;

  private Events() {}

  /** The rows of the batch with this index. */
  static String query(long index, int rows) {
    String words =
        IntStream.range(0, Vocabulary.WORDS_PER_MESSAGE)
            .mapToObj(
                word ->
                    "getvariable('words')[1 + (hash(id * %d + %d) %% %d)::INT]"
                        .formatted(Vocabulary.WORDS_PER_MESSAGE, word, Vocabulary.WORDS.size()))
            .collect(Collectors.joining(", "));
    return QUERY.formatted(words, Vocabulary.KINDS.size(), index * rows, (index + 1) * rows);
  }
}
