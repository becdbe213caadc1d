package io.laketender.core.option;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** Parsers for values as people type them. */
final class TypedValues {
  private TypedValues() {}

  static boolean bool(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new IllegalArgumentException("expected true or false");
    };
  }

  static BigDecimal number(String text) {
    try {
      return new BigDecimal(text.strip().replace("_", ""));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("expected a number", e);
    }
  }

  static long count(String text) {
    return number(text).longValueExact();
  }

  static long size(String text) {
    return count(text);
  }

  static Duration duration(String text) {
    try {
      Duration duration = Duration.parse(text.strip());
      if (duration.isNegative()) {
        throw new IllegalArgumentException("it must not be negative");
      }
      return duration;
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("expected a duration such as PT1H", e);
    }
  }

  static Cutoff cutoff(String text) {
    try {
      return Cutoff.at(Instant.parse(text.strip()));
    } catch (DateTimeException notAMoment) {
      return Cutoff.age(duration(text));
    }
  }

  static String format(Cutoff cutoff) {
    return cutoff instanceof Cutoff.Age age
        ? age.age().toString()
        : cutoff.resolve(Instant.EPOCH).toString();
  }
}
