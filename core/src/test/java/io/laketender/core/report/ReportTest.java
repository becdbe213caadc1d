package io.laketender.core.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.LaketenderException;
import io.laketender.core.plan.Fragment;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReportTest {
  private static final Failure COMPACTING = new Failure("cars", new LaketenderException("full"));
  private static final Failure CLEANING = new Failure("vans", new LaketenderException("vans: no"));

  @Test
  void requiringSuccessThrowsTheFailuresOfEveryStep() {
    assertThatThrownBy(optimized(List.of(COMPACTING), List.of(CLEANING))::requireSuccess)
        .isInstanceOf(LaketenderException.class)
        .hasMessage("cars: full")
        .hasCause(COMPACTING.cause())
        .hasSuppressedException(CLEANING.cause());
    assertThatThrownBy(optimized(List.of(), List.of(CLEANING))::requireSuccess)
        .hasMessage("vans: no");
    assertThatCode(optimized(List.of(), List.of())::requireSuccess).doesNotThrowAnyException();
  }

  @Test
  void aCompactionAddsUpItsTables() {
    Fragment twoFiles = new Fragment(1, 10, 1, 100, 2, "", false, Optional.empty());
    CompactionReport.Rewrite rewrite =
        new CompactionReport.Rewrite(List.of(twoFiles, twoFiles, twoFiles), 1, 2, 250);
    CompactionReport.Table table =
        new CompactionReport.Table(
            "cars", 2, List.of(rewrite), List.of(), RemainingWork.NONE, List.of());

    assertThat(new CompactionReport(false, List.of(table, table), List.of(), List.of()))
        .returns(6L, CompactionReport::fragmentsRemoved)
        .returns(2L, CompactionReport::fragmentsAdded)
        .returns(12L, CompactionReport::filesRemoved)
        .returns(4L, CompactionReport::filesAdded)
        .returns(500L, CompactionReport::bytesAdded);
  }

  private static Report optimized(List<Failure> compacting, List<Failure> cleaning) {
    return new OptimizationReport(
        new CompactionReport(false, List.of(), List.of(), compacting),
        new IndexReport(false, List.of(), List.of(), List.of()),
        new CleanupReport(false, List.of(), cleaning));
  }
}
