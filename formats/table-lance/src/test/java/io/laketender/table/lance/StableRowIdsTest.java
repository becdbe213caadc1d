package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import io.laketender.testsupport.lance.PlainValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StableRowIdsTest {
  private static final List<String> LINEAGE =
      List.of("id", "_rowid", "_row_created_at_version", "_row_last_updated_at_version");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"stable_row_ids, 1000", "stable_row_ids, 110", "stable_row_ids_indexed, 1000"})
  void rowsKeepTheirIdsAndVersions(String fixture, int targetRows) {
    Path table = LanceFixtures.copy(fixture, folder);
    LanceJudge lance = LanceJudge.of(table);
    List<List<Object>> lineage = lineage(lance);

    assertThat(Runs.LOCAL.compact(table, "target_rows_per_fragment=" + targetRows).rewrites())
        .isNotEmpty();

    assertThat(lineage(lance)).isEqualTo(lineage);
    assertThat(idsByRowId(lance, lineage))
        .isEqualTo(lineage.stream().map(row -> List.of(row.get(0))).toList());
  }

  @Test
  void lanceGivesNewRowsNewIdsAfterwards() {
    Path table = LanceFixtures.copy("stable_row_ids_compacted", folder);
    LanceJudge lance = LanceJudge.of(table).append(Batches.sample(2000, 5)).delete("id = 7");
    List<List<Object>> lineage = lineage(lance);

    Runs.LOCAL.compact(table);

    assertThat(lineage(lance.append(Batches.sample(3000, 5)).compact()))
        .startsWith(lineage.get(0))
        .containsAll(lineage)
        .extracting(row -> row.get(1))
        .hasSize(lineage.size() + 5)
        .doesNotHaveDuplicates();
  }

  static List<List<Object>> lineage(LanceJudge lance) {
    return Tables.byId(lance.scan(scan -> scan.columns(LINEAGE)));
  }

  static List<List<Object>> idsByRowId(LanceJudge lance, List<List<Object>> lineage) {
    List<Long> rowIds = lineage.stream().map(row -> (Long) row.get(1)).toList();
    return lance.read(
        dataset -> {
          try {
            return PlainValues.rows(dataset.takeRows(rowIds, List.of("id")));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
