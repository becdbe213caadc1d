package io.laketender.table.ducklake;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.ExtensionJudge;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The fixture cases again, with the DuckLake extension itself as the judge. */
@EnabledIf(
    value = "io.laketender.testsupport.ducklake.ExtensionJudge#isAvailable",
    disabledReason =
        "the DuckLake extension is not installed; name its file with -Dducklake.extension")
class RealExtensionTest {
  @TempDir Path directory;

  static List<LakeCase> cases() {
    return LakeCase.unencrypted();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void readsTheSameHistoryAfterMaintenance(LakeCase lakeCase) {
    try (TestLake lake = lakeCase.load(CatalogKind.DUCKDB, directory)) {
      CaseRunner.run(lakeCase, lake);

      History history = ExtensionJudge.history(lake);

      FixtureCasesTest.assertHistoryKept(lakeCase, history);
      assertThat(history).isEqualTo(LakeReader.history(lake));
    }
  }
}
