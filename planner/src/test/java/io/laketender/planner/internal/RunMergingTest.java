package io.laketender.planner.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.KeyRange;
import io.laketender.core.plan.Ordering;
import io.laketender.core.plan.Strategy;
import io.laketender.core.table.CompactionPolicy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** Tables of numbers, which each task puts in order as a format would. */
class RunMergingTest {
  private static final int TARGET = 500;
  private static final CompactionPolicy POLICY =
      new CompactionPolicy(
          new CompactionPolicy.Neighbours(TARGET, Long.MAX_VALUE),
          0.1,
          CompactionPolicy.Budget.UNLIMITED);

  @Property(tries = 30)
  void smallAppendsKeepEveryRowConvergeAndAreRewrittenAtMostTenTimes(
      @ForAll long seed,
      @ForAll boolean clustered,
      @ForAll boolean rising,
      @ForAll @IntRange(max = 20_000) int firstRows,
      @ForAll @IntRange(min = 1, max = 60) int mostRows) {
    Random random = new Random(seed);
    Table table = new Table(clustered, Long.MAX_VALUE);
    table.append(random.ints(firstRows + 1, 0, 1 << 16).asLongStream().toArray());
    table.settle();
    long before = table.written;
    long appended = 0;

    for (int round = 0; round < 200; round++) {
      long offset = rising ? (round + 1L) << 16 : 0;
      long[] rows =
          random.longs(1 + random.nextInt(mostRows), offset, offset + (1 << 16)).toArray();
      table.append(rows);
      appended += rows.length;
      table.settle();
    }

    assertThat(table.files.values().stream().flatMapToLong(LongStream::of).sorted().toArray())
        .isEqualTo(table.everAppended.build().sorted().toArray());
    assertThat(table.written - before).isLessThanOrEqualTo(10 * appended);
    assertThat(table.mostFilesWithOneKey()).isLessThanOrEqualTo(14);
  }

  @Test
  void aSmallAppendLeavesTheTableAlone() {
    Table table = new Table(false, Long.MAX_VALUE);
    IntStream.range(0, 8).forEach(file -> table.append(new Random(file).longs(TARGET).toArray()));
    table.settle();
    assertThat(table.mostFilesWithOneKey()).isOne();

    table.append(new Random(9).longs(10).toArray());
    table.settle();

    assertThat(table.written).isEqualTo(8 * TARGET + 10);
  }

  @Test
  void noTaskIsLargerThanTheLimit() {
    Table table = new Table(true, 3 * TARGET);
    IntStream.range(0, 8).forEach(file -> table.append(new Random(file).longs(TARGET).toArray()));

    assertThat(table.plan()).extracting(List::size).containsExactly(3, 3, 2);
    table.settle();

    assertThat(table.written).isEqualTo(8 * TARGET);
  }

  private static final class Table {
    final Map<Long, long[]> files = new LinkedHashMap<>();
    final Map<Long, String> runs = new HashMap<>();
    final LongStream.Builder everAppended = LongStream.builder();
    final boolean clustered;
    final long maxBytes;
    long nextId;
    long written;

    Table(boolean clustered, long maxBytes) {
      this.clustered = clustered;
      this.maxBytes = maxBytes;
    }

    void append(long[] rows) {
      files.put(nextId++, LongStream.of(rows).sorted().toArray());
      LongStream.of(rows).forEach(everAppended);
    }

    List<List<Fragment>> plan() {
      Map<Long, KeyRange> ranges = new HashMap<>();
      files.forEach(
          (id, rows) ->
              ranges.put(
                  id, clustered ? KeyRange.ALL : new KeyRange(rows[0], rows[rows.length - 1])));
      List<Fragment> fragments =
          files.entrySet().stream()
              .map(
                  file ->
                      new Fragment(
                          file.getKey(),
                          file.getValue().length,
                          0,
                          file.getValue().length,
                          1,
                          "",
                          false,
                          Optional.empty()))
              .toList();
      return new CompactionPlanner(
              POLICY,
              Strategy.FULL,
              Optional.of(new Ordering(runs, ranges, false, false, maxBytes)))
          .plan(fragments)
          .bins();
    }

    /** As many plans as one call makes. */
    void settle() {
      IntStream.range(0, 4).forEach(round -> plan().forEach(this::rewrite));
      assertThat(plan()).as("a second call's tasks").isEmpty();
    }

    long mostFilesWithOneKey() {
      return files.values().stream()
          .mapToLong(
              probe ->
                  files.values().stream()
                      .filter(rows -> rows[0] <= probe[0] && probe[0] <= rows[rows.length - 1])
                      .count())
          .max()
          .orElse(0);
    }

    private void rewrite(List<Fragment> bin) {
      long[] rows =
          bin.stream()
              .flatMapToLong(source -> LongStream.of(files.remove(source.id())))
              .sorted()
              .toArray();
      Set<String> old =
          bin.stream()
              .map(source -> runs.getOrDefault(source.id(), ""))
              .collect(Collectors.toSet());
      String run = old.size() == 1 && !old.contains("") ? old.iterator().next() : "run" + nextId;
      int outputs = Math.max(1, rows.length / TARGET);
      for (long part = 0; part < outputs; part++) {
        runs.put(nextId, run);
        files.put(
            nextId++,
            Arrays.copyOfRange(
                rows,
                (int) (rows.length * part / outputs),
                (int) (rows.length * (part + 1) / outputs)));
      }
      written += rows.length;
    }
  }
}
