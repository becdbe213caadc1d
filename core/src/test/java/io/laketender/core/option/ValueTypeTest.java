package io.laketender.core.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.laketender.core.InvalidOptionException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTypeTest {
  private static final ValueType<Long> COUNT = ValueType.count(0, Long.MAX_VALUE);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          7d                  | P7D
          14days              | P14D
          ' 1 week '          | P7D
          7 Days              | P7D
          2h 30m              | PT2H30M
          2h30min             | PT2H30M
          1 day, 2 hrs and 5s | P1DT2H5S
          3600s               | PT1H
          1.5h                | PT1H30M
          5ms 3µs 7ns         | PT0.005003007S
          1M                  | PT2630016S
          1year               | PT31557600S
          1 day 02:30:00      | P1DT2H30M
          36:00:00.5          | PT36H0.5S
          PT1H                | PT1H
          pt90m               | PT1H30M
          P2W                 | P14D
          P1MT1M              | PT2630076S
          0                   | PT0S
          """)
  void readsDurations(String typed, Duration expected) {
    assertThat(ValueType.DURATION.parse(typed)).isEqualTo(expected);
    assertThat(ValueType.CUTOFF.parse(typed)).isEqualTo(Cutoff.age(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          7                      | it needs a unit, as in 7d or 7h
          -1d                    | must not be negative
          2h 30                  | such as 7d
          2H 30M                 | months or minutes
          1,5h                   | such as 7d
          10:30                  | such as 7d
          7 fortnights           | such as 7d
          P                      | such as 7d
          ''                     | such as 7d
          99999999999999999999y  | too long
          01/02/2024             | year, month and day
          2025-02-30             | no such moment
          2025-06-30 25:00       | no such moment
          """)
  void refusesUnclearAges(String typed, String reason) {
    assertRefused(ValueType.CUTOFF, typed, reason);
  }

  @ParameterizedTest
  @CsvSource({
    "2025-06-30T14:00:00Z, 2025-06-30T14:00:00Z",
    "2025-06-30 14:00:00.5+02, 2025-06-30T12:00:00.5Z",
    "2025-06-30t9:30-05:30, 2025-06-30T15:00:00Z",
    "2025/6/30 UTC, 2025-06-30T00:00:00Z"
  })
  void readsMoments(String typed, Instant expected) {
    assertThat(ValueType.CUTOFF.parse(typed)).isEqualTo(Cutoff.at(expected));
  }

  @Test
  void aDateWithoutZoneIsLocalMidnight() {
    Instant midnight =
        LocalDateTime.of(2025, 6, 30, 0, 0).atZone(ZoneId.systemDefault()).toInstant();
    assertThat(ValueType.CUTOFF.parse("2025-06-30")).isEqualTo(Cutoff.at(midnight));
  }

  @Test
  void readsAgesInWords() {
    assertThat(ValueType.CUTOFF.parse("2\u00a0days ago\r\n"))
        .isEqualTo(Cutoff.age(Duration.ofDays(2)));
    assertThat(ValueType.CUTOFF.parse("now")).isEqualTo(Cutoff.age(Duration.ZERO));
  }

  @ParameterizedTest
  @CsvSource({"P14D, 14days", "P1DT2H30M, 1day 2h 30m", "PT0S, 0s", "PT1.5S, 1s 500000000ns"})
  void writesDurationsAsLanceSpellsThem(Duration duration, String expected) {
    assertThat(ValueType.DURATION.format(duration)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "512MB, 512000000",
    "64 MiB, 67108864",
    "1.5gib, 1610612736",
    "0.1KiB, 102",
    "2G, 2000000000",
    "10e6, 10000000",
    "1_000_000, 1000000",
    "'1,048,576 bytes', 1048576"
  })
  void readsSizes(String typed, long expected) {
    assertThat(ValueType.SIZE.parse(typed)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "-1MB, must not be negative",
    "1.5, such as 512MB",
    "'1,5GB', such as 512MB",
    "'1,500 MB', two ways",
    "12 parsecs, such as 512MB",
    "1e30, too large"
  })
  void refusesUnclearSizes(String typed, String reason) {
    assertRefused(ValueType.SIZE, typed, reason);
  }

  @ParameterizedTest
  @CsvSource({
    "' 42 ', 42",
    "10e6, 10000000",
    "1_000_000, 1000000",
    "'1,000', 1000",
    "1 000 000, 1000000",
    "500k, 500000",
    "1.5M, 1500000",
    "7.0, 7"
  })
  void readsCounts(String typed, long expected) {
    assertThat(COUNT.parse(typed)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "1.000, two ways",
    "2.5, whole number",
    "'2,3', whole number",
    "2 3, whole number",
    "1MB, whole number",
    "-1, at least 0",
    "9223372036854775808, too large"
  })
  void refusesUnclearCounts(String typed, String reason) {
    assertRefused(COUNT, typed, reason);
  }

  @ParameterizedTest
  @CsvSource({"0.25, 0.25", ".5, 0.5", "10 %, 0.1", "-1, -1", "1E-5, 0.00001", "0.300000, 0.3"})
  void readsNumbers(String typed, double expected) {
    assertThat(ValueType.NUMBER.parse(typed)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"'0,5', such as 0.25", "'0,125', such as 0.25", "NaN, such as", "1e999, too large"})
  void refusesUnclearNumbers(String typed, String reason) {
    assertRefused(ValueType.NUMBER, typed, reason);
  }

  @ParameterizedTest
  @CsvSource({"TRUE, true", "' yes ', true", "1, true", "False, false", "off, false"})
  void readsSwitches(String typed, boolean expected) {
    assertThat(ValueType.BOOLEAN.parse(typed)).isEqualTo(expected);
  }

  @Test
  void aRefusalNamesItsSourceAndTheValue() {
    assertThatThrownBy(() -> CommonOptions.DRY_RUN.parse("--dry-run", "maybe"))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessage("--dry-run cannot be 'maybe': expected true or false");
  }

  @Property(seed = "1", tries = 300)
  void whatIsWrittenReadsBack(
      @ForAll @LongRange(min = 0) long whole,
      @ForAll @IntRange(max = 999_999_999) int nanos,
      @ForAll double number) {
    assertRoundTrip(ValueType.DURATION, Duration.ofSeconds(whole, nanos));
    assertRoundTrip(ValueType.CUTOFF, Cutoff.at(Instant.ofEpochSecond(whole % (1L << 37), nanos)));
    assertRoundTrip(ValueType.SIZE, whole);
    assertRoundTrip(COUNT, whole);
    assertRoundTrip(ValueType.NUMBER, number);
  }

  @Property(seed = "2", tries = 3_000)
  void anyTextIsReadOrRefusedInWords(@ForAll("fragmentsOfValues") String text) {
    for (ValueType<?> type : List.of(ValueType.CUTOFF, ValueType.SIZE, ValueType.NUMBER, COUNT)) {
      Throwable refusal = catchThrowable(() -> type.parse(text));
      if (refusal != null) {
        assertThat(refusal).isExactlyInstanceOf(IllegalArgumentException.class);
      }
    }
  }

  @Provide
  Arbitrary<String> fragmentsOfValues() {
    return Arbitraries.of(
            "0 7 000 9999999999999999999 . , _ - + : e e999 e-999 P T M d h MiB % Z 2025-06-30 14:00 \t"
                .split(" "))
        .list()
        .ofMaxSize(5)
        .map(parts -> String.join("", parts));
  }

  private static <T> void assertRoundTrip(ValueType<T> type, T value) {
    assertThat(type.parse(type.format(value))).isEqualTo(value);
  }

  private static void assertRefused(ValueType<?> type, String typed, String reason) {
    assertThatThrownBy(() -> type.parse(typed))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(reason);
  }
}
