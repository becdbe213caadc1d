package io.laketender.testsupport.ducklake;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One result row, with the differences between the three databases smoothed over. */
record Row(Map<String, @Nullable Object> values) {
  @Nullable String optionalText(String column) {
    Object value = values.get(column);
    return value == null ? null : value.toString();
  }

  String text(String column) {
    return requireNonNull(optionalText(column), column);
  }

  @Nullable Long optionalNumber(String column) {
    return values.get(column) instanceof Number number ? number.longValue() : null;
  }

  long number(String column) {
    return requireNonNull(optionalNumber(column), column);
  }

  boolean flag(String column) {
    Object value = values.get(column);
    return value instanceof Number number ? number.longValue() != 0 : Boolean.TRUE.equals(value);
  }

  boolean has(String column, long value) {
    return Objects.equals(optionalNumber(column), value);
  }

  boolean isVisibleAt(long snapshot) {
    Long end = optionalNumber("end_snapshot");
    return number("begin_snapshot") <= snapshot && (end == null || snapshot < end);
  }
}
