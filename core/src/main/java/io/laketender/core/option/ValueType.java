package io.laketender.core.option;

import java.time.Duration;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * How one kind of value is read from text and written back. Formatting then parsing loses nothing.
 */
public final class ValueType<T> {
  public static final ValueType<String> TEXT = of("TEXT", text -> text, text -> text);
  public static final ValueType<Boolean> BOOLEAN =
      of("BOOLEAN", ValueParser::bool, String::valueOf);

  /** An age, or a date or timestamp, which is in local time unless it names its zone. */
  public static final ValueType<Cutoff> CUTOFF =
      of("AGE", CutoffParser::parse, CutoffParser::format);

  /**
   * Such as {@code 7d}, {@code 2h 30m} or {@code PT1H}; written in a spelling that Lance parses.
   */
  public static final ValueType<Duration> DURATION =
      of("DURATION", DurationParser::parse, DurationParser::format);

  /** A number of bytes. */
  public static final ValueType<Long> SIZE = of("SIZE", NumberParser::size, String::valueOf);

  /** Any finite number. */
  public static final ValueType<Double> NUMBER =
      of("NUMBER", NumberParser::number, String::valueOf);

  private final String label;
  private final Function<String, T> parser;
  private final Function<T, String> formatter;

  private ValueType(String label, Function<String, T> parser, Function<T, String> formatter) {
    this.label = label;
    this.parser = parser;
    this.formatter = formatter;
  }

  /** A type whose parser throws {@link IllegalArgumentException} saying what it expects. */
  public static <T> ValueType<T> of(
      String label, Function<String, T> parser, Function<T, String> formatter) {
    return new ValueType<>(label, parser, formatter);
  }

  /** A whole number from {@code min} to {@code max}. */
  public static ValueType<Long> count(long min, long max) {
    return ValueType.<Long>of("N", NumberParser::count, String::valueOf)
        .where(n -> n >= min, "it must be at least " + min)
        .where(n -> n <= max, "it must be at most " + max);
  }

  /** This type, refusing with {@code rule} the values that fail {@code test}. */
  public ValueType<T> where(Predicate<T> test, String rule) {
    return of(
        label,
        text -> {
          T value = parse(text);
          if (!test.test(value)) {
            throw new IllegalArgumentException(rule);
          }
          return value;
        },
        formatter);
  }

  /** The placeholder for a value in help texts. */
  public String label() {
    return label;
  }

  /** Reads a value, or throws {@link IllegalArgumentException} saying what it expects. */
  public T parse(String text) {
    return parser.apply(text);
  }

  /** The one spelling of a value, which {@link #parse} reads back. */
  public String format(T value) {
    return formatter.apply(value);
  }
}
