package io.laketender.table.ducklake.internal.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundsTest {
  @ParameterizedTest
  @CsvSource({
    "int32, 9, 10",
    "float64, -1.5e-07, 1e+100",
    "'decimal(9,2)', -10.00, -9.50",
    "date, 0999-12-31, 2024-02-29",
    "timestamptz, 2024-01-01 10:00:00+00, 2024-01-01 10:00:00.12+00",
    "varchar, \uFFFD, \uD83D\uDE00"
  })
  void boundsAreOrderedAsDuckDbOrdersTheirValues(String type, String lower, String higher) {
    assertThat(Bounds.isBelow(type, lower, higher)).isTrue();
    assertThat(Bounds.isBelow(type, higher, lower)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "float32, -inf, 1",
    "date, 0044-03-15 (BC), 0001-01-01",
    "timestamptz, 2024-01-01 10:00:00+02, 2024-01-01 09:00:00+00",
    "geometry, a, b"
  })
  void whatCannotBeComparedIsBelowNothing(String type, String one, String other) {
    assertThat(Bounds.isBelow(type, one, other)).isFalse();
    assertThat(Bounds.isBelow(type, other, one)).isFalse();
  }
}
