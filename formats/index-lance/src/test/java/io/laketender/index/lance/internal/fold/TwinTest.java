package io.laketender.index.lance.internal.fold;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.index.lance.internal.NodeBuilder;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceDbJudge;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One copy of a table is maintained by LanceDB's {@code optimize()}, and the other by ours. */
class TwinTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int INDEXES = 11;

  @TempDir Path folder;

  record Search(double recall, double compared) {}

  record Figures(
      Map<String, String> answers,
      Map<String, Long> unindexed,
      int fragments,
      Map<String, Search> vectors) {}

  @ParameterizedTest(name = "{0} days, stable row ids: {1}")
  @CsvSource({"5, false", "2, true"})
  void oursIsNoWorseAfterAnyDay(int days, boolean stableRowIds) throws IOException {
    Options node = NodeBuilder.options(folder);
    // The judge starts from a table that exists.
    Path anchor = folder.resolve("anchor.lance");
    LanceJudge.of(anchor).create("2.1", Batches.sample(0, 1));
    LanceDbJudge lanceDb = LanceDbJudge.of(anchor);
    String script = script();
    lanceDb.run(
        script
            + "await create(%s, %s)"
                .formatted(JSON.writeValueAsString(folder.toString()), stableRowIds));
    Calls calls = Calls.on(folder.resolve("ours.lance"));

    for (int day = 1; day <= days; day++) {
      lanceDb.run(script + "await live(%d)".formatted(day));
      assertThat(calls.optimize(node))
          .filteredOn(outcome -> outcome.action() == IndexReport.Action.SKIPPED)
          .isEmpty();

      String both = lanceDb.run(script + "return compare(%d)".formatted(day)).text();
      Figures[] figures = JSON.readValue(both, Figures[].class);
      assertNoWorse("day " + day, figures[0], figures[1]);
      assertThat(calls.call(opened -> opened.inspect(node)).maintenanceDue())
          .as("due after day %d", day)
          .isFalse();
    }
  }

  private static void assertNoWorse(String day, Figures ours, Figures theirs) {
    assertThat(ours.answers()).as(day).isEqualTo(theirs.answers());
    assertThat(ours.answers().values()).as(day).noneMatch(answer -> answer.endsWith("(0)"));
    assertThat(ours.unindexed().values()).as(day).hasSize(INDEXES).containsOnly(0L);
    assertThat(ours.fragments()).as(day).isLessThanOrEqualTo(theirs.fragments());
    // LanceDB does not count the comparisons of a graph search, but it has to count the others.
    assertThat(ours.vectors().values()).filteredOn(search -> search.compared() > 0).hasSize(3);
    theirs
        .vectors()
        .forEach(
            (column, their) -> {
              Search our = requireNonNull(ours.vectors().get(column));
              assertThat(our.recall())
                  .as("%s: recall of %s", day, column)
                  .isGreaterThanOrEqualTo(their.recall() - 0.02);
              assertThat(our.compared())
                  .as("%s: vectors compared in %s", day, column)
                  .isLessThanOrEqualTo(2 * their.compared());
            });
  }

  private static String script() throws IOException {
    try (InputStream source = requireNonNull(TwinTest.class.getResourceAsStream("twin.js"))) {
      return new String(source.readAllBytes(), UTF_8);
    }
  }
}
