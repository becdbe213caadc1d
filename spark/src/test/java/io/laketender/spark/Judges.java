package io.laketender.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.InspectionReport;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What must hold after any run on Spark. */
final class Judges {
  private Judges() {}

  /** Every file that a version names is sound, and there is no other. */
  static void assertTidy(Object target, Map<String, String> storageOptions) {
    try (Laketender tender = Laketender.builder().storageOptions(storageOptions).build()) {
      tender
          .open(target.toString())
          .verify(Options.none().with(CommonOptions.FULL, true))
          .requireSuccess();
      InspectionReport report = tender.open(target.toString()).inspect();
      assertThat(report.histories())
          .isNotEmpty()
          .allSatisfy(history -> assertThat(history.split().unverified()).isZero());
    }
  }

  /** Each old snapshot reads as the extension read it, and the newest as the last of those. */
  static void assertSameRows(LakeCase original, TestLake lake) {
    History before = original.before();
    History after = LakeReader.history(lake);
    assertThat(after.limitedTo(before)).isEqualTo(before);
    assertThat(latest(after)).isGreaterThan(latest(before));
    assertThat(rowsOfEachTable(after)).isEqualTo(rowsOfEachTable(before));
  }

  /**
   * With their row ids, but not their snapshot ids, which a rewrite changes. A large table has only
   * its digest.
   */
  private static Map<Long, List<String>> rowsOfEachTable(History history) {
    Map<Long, List<String>> rows = new HashMap<>();
    history
        .rows()
        .forEach(
            (view, set) -> {
              if (view.snapshotId() == latest(history)) {
                rows.put(
                    view.tableId(),
                    set.lines().isEmpty()
                        ? List.of(set.md5())
                        : set.lines().stream()
                            .map(line -> line.replaceFirst("\\|\\d+", ""))
                            .sorted()
                            .toList());
              }
            });
    return rows;
  }

  private static long latest(History history) {
    return Collections.max(history.rows().keySet()).snapshotId();
  }
}
