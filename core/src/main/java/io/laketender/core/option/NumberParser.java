package io.laketender.core.option;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers, counts and sizes as people type them. */
final class NumberParser {
  private static final Pattern QUANTITY =
      Pattern.compile(
          "(?<digits>[+-]?[\\d.][\\d.,_ ]*?)(?<exponent>e[+-]?\\d{1,3})? ?(?<unit>[a-z%]*)");
  private static final Pattern PLAIN = Pattern.compile("[+-]?(\\d+(_\\d+)*(\\.\\d*)?|\\.\\d+)");
  private static final Pattern GROUPED =
      Pattern.compile("[+-]?[1-9]\\d{0,2}([, ]\\d{3})+(\\.\\d+)?");
  // A thousand or so in one country, and little more than one in the next.
  private static final Pattern ONE_COMMA_GROUP = Pattern.compile("[+-]?[1-9]\\d{0,2},\\d{3}");
  private static final Pattern ONE_POINT_GROUP = Pattern.compile("[+-]?[1-9]\\d{0,2}\\.\\d{3}");
  private static final Pattern SIZE_UNIT = Pattern.compile("([kmgtp])(i?)b?");
  private static final String SIZE_PREFIXES = "kmgtp";

  private static final String EXPECTED_NUMBER = "expected a number such as 0.25 or 25%";
  private static final String EXPECTED_COUNT = "expected a whole number such as 1000 or 1_000_000";
  private static final String EXPECTED_SIZE = "expected a size such as 512MB, 64MiB or 1.5GB";

  private NumberParser() {}

  static double number(String text) {
    Quantity quantity = Quantity.read(text, EXPECTED_NUMBER);
    quantity.refuse(ONE_COMMA_GROUP, EXPECTED_NUMBER);
    double number =
        switch (quantity.unit()) {
          case "" -> quantity.value().doubleValue();
          case "%" -> quantity.value().movePointLeft(2).doubleValue();
          default -> throw new IllegalArgumentException(EXPECTED_NUMBER);
        };
    if (Double.isInfinite(number)) {
      throw new IllegalArgumentException("it is too large");
    }
    return number;
  }

  static long count(String text) {
    Quantity quantity = Quantity.read(text, EXPECTED_COUNT);
    quantity.refuse(quantity.unit().isEmpty() ? ONE_POINT_GROUP : ONE_COMMA_GROUP, EXPECTED_COUNT);
    int zeros =
        switch (quantity.unit()) {
          case "" -> 0;
          case "k" -> 3;
          case "m" -> 6;
          default -> throw new IllegalArgumentException(EXPECTED_COUNT);
        };
    return whole(quantity.value().movePointRight(zeros), EXPECTED_COUNT);
  }

  /** KB, MB and so on are powers of 1,000, and KiB, MiB and so on of 1,024, as in DuckDB. */
  static long size(String text) {
    Quantity quantity = Quantity.read(text, EXPECTED_SIZE);
    if (quantity.value().signum() < 0) {
      throw new IllegalArgumentException("it must not be negative");
    }
    if (quantity.unit().matches("(b|bytes?)?")) {
      quantity.refuse(ONE_POINT_GROUP, EXPECTED_SIZE);
      return whole(quantity.value(), EXPECTED_SIZE);
    }
    Matcher unit = SIZE_UNIT.matcher(quantity.unit());
    if (!unit.matches()) {
      throw new IllegalArgumentException(EXPECTED_SIZE);
    }
    quantity.refuse(ONE_COMMA_GROUP, EXPECTED_SIZE);
    BigDecimal base = BigDecimal.valueOf(unit.group(2).isEmpty() ? 1000 : 1024);
    BigDecimal bytes =
        quantity.value().multiply(base.pow(SIZE_PREFIXES.indexOf(unit.group(1)) + 1));
    return whole(bytes.setScale(0, RoundingMode.DOWN), EXPECTED_SIZE);
  }

  private static long whole(BigDecimal value, String expected) {
    if (value.stripTrailingZeros().scale() > 0) {
      throw new IllegalArgumentException(expected);
    }
    if (value.toBigInteger().bitLength() >= Long.SIZE) {
      throw new IllegalArgumentException("it is too large");
    }
    return value.longValueExact();
  }

  /** A number, the digits that it was typed with, and the letters after it in lower case. */
  private record Quantity(BigDecimal value, String digits, String unit) {
    static Quantity read(String text, String expected) {
      Matcher parts = QUANTITY.matcher(ValueParser.tidy(text).toLowerCase(Locale.ROOT));
      if (!parts.matches()) {
        throw new IllegalArgumentException(expected);
      }
      String digits = parts.group("digits");
      if (!PLAIN.matcher(digits).matches() && !GROUPED.matcher(digits).matches()) {
        throw new IllegalArgumentException(expected);
      }
      String exponent = parts.group("exponent") == null ? "" : parts.group("exponent");
      BigDecimal value = new BigDecimal(digits.replaceAll("[,_ ]", "") + exponent);
      return new Quantity(value, digits, parts.group("unit"));
    }

    void refuse(Pattern ambiguous, String expected) {
      if (ambiguous.matcher(digits).matches()) {
        throw new IllegalArgumentException(digits + " can be read in two ways; " + expected);
      }
    }
  }
}
