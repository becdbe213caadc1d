package io.laketender.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.Data;
import net.jqwik.api.ForAll;
import net.jqwik.api.FromData;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AfterProperty;

/**
 * Random histories of a writer and two maintainers, under faults. {@code -Dhistories} sets how many
 * are played for each format, and {@code -Dseed} the first one's seed.
 */
class SimulationTest {
  private static final long FIRST_SEED = Long.getLong("seed", 0);
  private static final int JUDGED_EVERY = 5;

  private final Tally tally = new Tally();

  @Property(tries = Integer.MAX_VALUE, shrinking = ShrinkingMode.OFF)
  @FromData("lanceSeeds")
  void everyLanceVersionReadsAsTheModelSaysAndNothingLeaks(@ForAll long seed) {
    RandomHistory.play(Format.LANCE, seed, seed % JUDGED_EVERY == 0, tally);
  }

  @Property(tries = Integer.MAX_VALUE, shrinking = ShrinkingMode.OFF)
  @FromData("duckLakeSeeds")
  void everyDuckLakeSnapshotReadsAsTheModelSaysAndNothingLeaks(@ForAll long seed) {
    RandomHistory.play(Format.DUCKLAKE, seed, seed % JUDGED_EVERY == 0, tally);
  }

  @Data
  Iterable<Tuple.Tuple1<Long>> lanceSeeds() {
    return seeds(30);
  }

  @Data
  Iterable<Tuple.Tuple1<Long>> duckLakeSeeds() {
    return seeds(6);
  }

  @AfterProperty
  void reportWhatHappened() {
    System.out.println(tally);
    if (tally.of("histories") > JUDGED_EVERY) {
      assertThat(
              List.of(
                  "rewrites committed",
                  "versions expired",
                  "faults: CRASH",
                  "faults: LOSE_REPLY",
                  "reads of a replaced version",
                  "runs on a fast clock",
                  "late commits",
                  "writer: HOT_UPDATE"))
          .allMatch(event -> tally.of(event) > 0);
    }
  }

  private static List<Tuple.Tuple1<Long>> seeds(long byDefault) {
    return LongStream.range(FIRST_SEED, FIRST_SEED + Long.getLong("histories", byDefault))
        .mapToObj(Tuple::of)
        .toList();
  }
}
