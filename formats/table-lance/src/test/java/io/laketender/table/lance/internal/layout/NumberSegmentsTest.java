package io.laketender.table.lance.internal.layout;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.table.lance.proto.NumberSegment;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumberSegmentsTest {
  /** Stretches of ids with their own start and density, as updates and deletes leave them. */
  @Provide
  Arbitrary<long[]> rowIds() {
    Arbitrary<long[]> stretch =
        Combinators.combine(
                Arbitraries.of(0L, 5_000L, 1L << 20, 1L << 40),
                Arbitraries.integers().between(1, 400),
                Arbitraries.of(0.0, 0.01, 0.5, 0.99),
                Arbitraries.randoms())
            .as(
                (start, length, gone, random) ->
                    LongStream.range(start, start + length)
                        .filter(id -> random.nextDouble() >= gone)
                        .toArray());
    return stretch
        .list()
        .ofMaxSize(6)
        .map(all -> all.stream().flatMapToLong(LongStream::of).distinct().toArray());
  }

  @Property(tries = 300, seed = "1")
  void decodingGivesBackWhatWasEncoded(@ForAll("rowIds") long[] ids) {
    assertThat(NumberSegments.encode(ids).stream().flatMapToLong(NumberSegments::decode).toArray())
        .isEqualTo(ids);
  }

  @ParameterizedTest
  @CsvSource({"1000000, RANGE", "1000, RANGE_WITH_HOLES", "7, RANGE_WITH_BITMAP"})
  void aLongRunTakesItsSmallestForm(int everyNthMissing, NumberSegment.FormCase form) {
    long[] ids = LongStream.range(1, 100_000).filter(id -> id % everyNthMissing != 0).toArray();

    assertThat(NumberSegments.encode(ids))
        .extracting(NumberSegment::getFormCase)
        .containsExactly(form);
  }
}
