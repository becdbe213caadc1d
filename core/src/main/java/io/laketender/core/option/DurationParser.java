package io.laketender.core.option;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations in Lance's spelling (humantime), in DuckDB's for intervals, and in ISO 8601. */
final class DurationParser {
  private static final String EXPECTED = "expected a duration such as 7d, 2h 30m or PT1H";
  private static final String AMOUNT = "(\\d+(?:_\\d+)*(?:\\.\\d+)?)";
  private static final Pattern TERM = Pattern.compile(AMOUNT + " ?(\\p{L}+),? ?(?:and )?");
  private static final Pattern CLOCK =
      Pattern.compile("(?<!\\S)(\\d+):([0-5]\\d):([0-5]\\d(?:\\.\\d+)?)$");
  private static final Pattern ISO =
      Pattern.compile("P((?:[\\d.]+[YMWD])*)(?:T((?:[\\d.]+[HMS])+))?");
  private static final BigInteger NANOS_PER_SECOND = BigInteger.valueOf(1_000_000_000);

  private static final Unit DAYS = new Unit(Duration.ofDays(1), "days day d");
  private static final Unit HOURS = new Unit(Duration.ofHours(1), "h hr hrs hour hours");
  private static final Unit MINUTES = new Unit(Duration.ofMinutes(1), "m min mins minute minutes");
  private static final Unit SECONDS = new Unit(Duration.ofSeconds(1), "s sec secs second seconds");
  private static final Unit NANOS = new Unit(Duration.ofNanos(1), "ns nsec nanos nanoseconds");

  // A month is 30.44 days and a year 365.25, as Lance counts them.
  private static final List<Unit> UNITS =
      List.of(
          new Unit(Duration.ofSeconds(31_557_600), "y yr yrs year years"),
          new Unit(Duration.ofSeconds(2_630_016), "M mo mon mons month months"),
          new Unit(Duration.ofDays(7), "w wk wks week weeks"),
          DAYS,
          HOURS,
          MINUTES,
          SECONDS,
          new Unit(Duration.ofMillis(1), "ms msec millis millisecond milliseconds"),
          new Unit(Duration.ofNanos(1_000), "us µs μs usec micros microsecond microseconds"),
          NANOS);

  private DurationParser() {}

  /** A unit and its names, of which the first is the one written. */
  private record Unit(Duration length, List<String> names) {
    Unit(Duration length, String names) {
      this(length, List.of(names.split(" ", -1)));
    }
  }

  static Duration parse(String typed) {
    String text = ValueParser.tidy(typed);
    if (text.matches("0+")) {
      return Duration.ZERO;
    }
    if (text.matches(AMOUNT)) {
      throw new IllegalArgumentException("it needs a unit, as in %sd or %sh".formatted(text, text));
    }
    if (text.startsWith("-")) {
      throw new IllegalArgumentException("it must not be negative");
    }
    Matcher iso = ISO.matcher(text.toUpperCase(Locale.ROOT));
    if (iso.matches()) {
      String time = iso.group(2) == null ? "" : iso.group(2);
      return sum(iso.group(1).replace("M", "months") + time.toLowerCase(Locale.ROOT));
    }
    if (text.matches(".*\\d ?M(?!\\p{L}).*") && text.matches(".*\\d ?[DHS](?!\\p{L}).*")) {
      throw new IllegalArgumentException("M could mean months or minutes; write 30min or 30months");
    }
    return sum(CLOCK.matcher(text).replaceFirst("$1h $2m $3s"));
  }

  /** In a spelling that Lance parses, such as {@code 14days 2h}. */
  static String format(Duration duration) {
    if (duration.isNegative()) {
      return "-" + format(duration.negated());
    }
    StringJoiner terms = new StringJoiner(" ").setEmptyValue("0s");
    Duration rest = duration;
    for (Unit unit : List.of(DAYS, HOURS, MINUTES, SECONDS, NANOS)) {
      long amount = rest.dividedBy(unit.length());
      if (amount > 0) {
        terms.add(amount + (amount == 1 && unit.equals(DAYS) ? "day" : unit.names().get(0)));
        rest = rest.minus(unit.length().multipliedBy(amount));
      }
    }
    return terms.toString();
  }

  private static Duration sum(String terms) {
    Matcher term = TERM.matcher(terms);
    BigDecimal nanos = BigDecimal.ZERO;
    do {
      if (!term.lookingAt()) {
        throw new IllegalArgumentException(EXPECTED);
      }
      BigDecimal amount = new BigDecimal(term.group(1).replace("_", ""));
      nanos = nanos.add(amount.multiply(BigDecimal.valueOf(lengthOf(term.group(2)).toNanos())));
      term.region(term.end(), terms.length());
    } while (term.regionStart() < terms.length());
    BigInteger[] seconds = nanos.toBigInteger().divideAndRemainder(NANOS_PER_SECOND);
    if (seconds[0].bitLength() >= Long.SIZE) {
      throw new IllegalArgumentException("it is too long");
    }
    return Duration.ofSeconds(seconds[0].longValue(), seconds[1].longValue());
  }

  private static Duration lengthOf(String typedUnit) {
    String name = typedUnit.equals("M") ? typedUnit : typedUnit.toLowerCase(Locale.ROOT);
    return UNITS.stream()
        .filter(unit -> unit.names().contains(name))
        .findFirst()
        .map(Unit::length)
        .orElseThrow(() -> new IllegalArgumentException(EXPECTED));
  }
}
