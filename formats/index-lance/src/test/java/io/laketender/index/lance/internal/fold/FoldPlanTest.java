package io.laketender.index.lance.internal.fold;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.index.lance.internal.fold.FoldPlan.Segment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class FoldPlanTest {
  @Test
  void nothingIsBuiltWithoutNewRows() {
    assertThat(FoldPlan.of(List.of(sound(1000), sound(900)), 0)).isEmpty();
  }

  @Test
  void onlySegmentsOfASimilarSizeAreMergedIn() {
    List<Segment> segments = List.of(sound(100_000), sound(30), sound(150));
    assertThat(FoldPlan.of(segments, 5)).contains(new FoldPlan(List.of()));
    assertThat(FoldPlan.of(segments, 10)).contains(new FoldPlan(List.of(1, 2)));
  }

  @Test
  void aSegmentIsRebuiltOnceMoreThanAQuarterOfItIsDead() {
    assertThat(FoldPlan.of(List.of(new Segment(750, 1000, false)), 0)).isEmpty();
    assertThat(FoldPlan.of(List.of(new Segment(749, 1000, false)), 0))
        .contains(new FoldPlan(List.of(0)));
  }

  @Test
  void aSegmentThatCoversNothingGoesWithTheNextFoldButNotAlone() {
    assertThat(FoldPlan.of(List.of(new Segment(0, 1000, false)), 0)).isEmpty();
    assertThat(FoldPlan.of(List.of(sound(1000), sound(0)), 1)).contains(new FoldPlan(List.of(1)));
  }

  @Test
  void aPileOfSmallSegmentsIsMergedEvenWithoutNewRows() {
    assertThat(FoldPlan.of(Collections.nCopies(12, sound(100)), 0)).isEmpty();
    assertThat(FoldPlan.of(Collections.nCopies(13, sound(100)), 0).orElseThrow().replaced())
        .hasSize(13);
    assertThat(FoldPlan.of(Collections.nCopies(100, sound(20_000_000)), 0)).isEmpty();
  }

  @Test
  void tenThousandFoldsLeaveFewSegmentsAndRebuildARowFewTimes() {
    List<Segment> segments = new ArrayList<>(List.of(sound(10_000_000)));
    long built = 0;
    for (int fold = 0; fold < 10_000; fold++) {
      List<Integer> replaced = FoldPlan.of(segments, 100).orElseThrow().replaced();
      long rows = 100;
      for (int i = replaced.size() - 1; i >= 0; i--) {
        rows += segments.remove(replaced.get(i).intValue()).liveRows();
      }
      segments.add(sound(rows));
      built += rows;
      assertThat(segments).hasSizeLessThanOrEqualTo(8);
    }
    assertThat(built / (10_000 * 100)).isLessThan(20);
  }

  private static Segment sound(long rows) {
    return new Segment(rows, rows, false);
  }
}
