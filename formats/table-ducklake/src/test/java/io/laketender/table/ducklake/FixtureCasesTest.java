package io.laketender.table.ducklake;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.StatisticsAudit;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the calls that the extension ran, and lets the independent reader judge the lake. */
class FixtureCasesTest {
  private static final String PUFFIN_ORPHAN = "data/main/t/ducklake-orphan-delete.puffin";

  /** The cases whose results differ from the extension's on purpose, by the index of the call. */
  private static final Map<String, UnaryOperator<List<String>>> DIFFERENCES =
      Map.of(
          // Foreign files stay without delete_foreign, and a deletion vector is DuckLake's own.
          "added_files_cleanup/0", rows -> without(rows, "external/"),
          "orphans/0", rows -> with(without(rows, "stray"), PUFFIN_ORPHAN),
          "dry_runs/2", rows -> with(without(rows, "stray"), PUFFIN_ORPHAN),
          // The extension deletes a file that is still in use.
          "hazard_cleanup_shared_file/1", rows -> List.of(),
          "hazard_orphans_path_spelling/0", rows -> List.of(),
          // A table is reported under its current name.
          "merge_renamed_table/0", rows -> List.of("main t2 3 1", "main t2 2 1"),
          // The snapshot that was current at the stored cutoff stays.
          "options_older_than/0", rows -> without(rows, "4 1"),
          // A table that is named is compacted even if auto_compact is false.
          "options_auto_compact/1", rows -> List.of("s2 t 2 1"));

  @TempDir Path directory;

  static Stream<Arguments> cases() {
    return LakeCase.unencrypted().stream()
        .flatMap(
            lakeCase ->
                Stream.of(CatalogKind.values())
                    .filter(lakeCase::supports)
                    .map(kind -> Arguments.of(lakeCase, kind)));
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("cases")
  void keepsHistoryAndGivesTheExtensionsResults(LakeCase lakeCase, CatalogKind kind) {
    try (TestLake lake = lakeCase.load(kind, directory)) {
      List<List<String>> results = CaseRunner.run(lakeCase, lake);

      for (int call = 0; call < results.size(); call++) {
        List<String> expected =
            DIFFERENCES
                .getOrDefault(lakeCase + "/" + call, rows -> rows)
                .apply(CaseRunner.expected(lakeCase.calls().get(call)));
        assertThat(results.get(call))
            .as(lakeCase.calls().get(call).sql())
            .containsExactlyInAnyOrderElementsOf(expected);
      }
      assertHistoryKept(lakeCase, LakeReader.history(lake));
      List<String> faults = StatisticsAudit.faults(lake);
      if (lakeCase.name().equals("added_files_cleanup")) {
        // The extension's own merge left this fault, and the case only deletes files.
        assertThat(faults).singleElement().asString().endsWith("leave out values of a");
      } else {
        assertThat(faults).isEmpty();
      }
    }
  }

  static void assertHistoryKept(LakeCase lakeCase, History ours) {
    History before = lakeCase.before();
    History after = lakeCase.after();
    if (lakeCase.name().equals("checkpoint_with_expiry")
        || lakeCase.name().equals("options_older_than")) {
      // The extension expires these lakes' last snapshot from before the call, and Laketender not.
      assertThat(ours.limitedTo(before).rows())
          .isNotEmpty()
          .isEqualTo(before.limitedTo(ours).rows());
      assertThat(ours.rows().keySet()).containsAll(after.limitedTo(before).rows().keySet());
      assertThat(newestValues(ours)).isEqualTo(newestValues(after));
      return;
    }
    assertThat(ours.limitedTo(before).rows())
        .as("rows of the snapshots that the extension retained")
        .isEqualTo(before.limitedTo(after).rows());
    // An expiry takes rows out of the catalog that the feed is computed from.
    boolean expired = !after.rows().keySet().containsAll(before.rows().keySet());
    assertThat(ours.limitedTo(before).changes())
        .as("change feed")
        .isEqualTo((expired ? after.limitedTo(before) : before).changes());
    assertThat(newestValues(ours))
        .as("values at the latest snapshot")
        .isEqualTo(newestValues(lakeCase.name().startsWith("hazard") ? before : after));
  }

  /** By table, without the snapshot ids, which depend on how many snapshots a call adds. */
  static Map<Long, Object> newestValues(History history) {
    long latest = Collections.max(history.rows().keySet()).snapshotId();
    Map<Long, Object> values = new TreeMap<>();
    history
        .rows()
        .forEach(
            (view, rows) -> {
              if (view.snapshotId() == latest) {
                values.put(
                    view.tableId(),
                    rows.count() > 100
                        ? rows.count()
                        : rows.lines().stream()
                            .map(line -> line.replaceFirst("\\|\\d+", ""))
                            .sorted()
                            .toList());
              }
            });
    return values;
  }

  private static List<String> without(List<String> rows, String part) {
    return rows.stream().filter(row -> !row.contains(part)).toList();
  }

  private static List<String> with(List<String> rows, String row) {
    return Stream.concat(rows.stream(), Stream.of(row)).toList();
  }
}
