package io.laketender.testsupport.lance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JudgesTest {
  @TempDir Path folder;

  @Test
  void lanceReadsBackWhatItWroteAtEachVersion() {
    LanceJudge lance =
        LanceJudge.of(folder.resolve("sample.lance"))
            .create("2.1", Batches.sample(0, 2))
            .append(Batches.sample(2, 1))
            .delete("id = 0");

    assertThat(lance.scanAndTake())
        .containsExactly(List.of(1L, "row-1", 0.25), List.of(2L, "row-2", 0.5));
    assertThat(lance.atVersion(1).scan())
        .containsExactly(List.of(0L, "row-0", 0.0), List.of(1L, "row-1", 0.25));
  }

  @Test
  void blobsShowTheirBytesAndTellNullFromEmpty() {
    for (String fixture : List.of("blob_v1_v2_0", "blob_v1_v2_1")) {
      List<List<Object>> rows = LanceJudge.of(LanceFixtures.copy(fixture, folder)).scanAndTake();

      assertThat(rows.get(0).get(1)).isEqualTo("");
      assertThat((String) rows.get(1).get(1)).hasSize(2 * 700);
      assertThat(rows.get(4).get(1)).isNull();
    }
  }

  @Test
  void bothJudgesSeeTheSameValuesOfEveryType() {
    Path table = LanceFixtures.copy("types_v2_2", folder);

    assertThat(LanceDbJudge.of(table).scan()).hasSize(1703).isEqualTo(LanceJudge.of(table).scan());
  }
}
