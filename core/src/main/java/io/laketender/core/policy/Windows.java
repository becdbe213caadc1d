package io.laketender.core.policy;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.util.BitSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hours of the week in which work may start, as a clock on the wall shows them. */
public final class Windows {
  private static final int MINUTES_A_DAY = 24 * 60;
  private static final int MINUTES_A_WEEK = 7 * MINUTES_A_DAY;
  private static final Pattern WINDOW =
      Pattern.compile(
          "(?:(?<first>[a-z]{3,})(?:-(?<last>[a-z]{3,}))? ?)?(?:(?<from>[\\d:]+)-(?<to>[\\d:]+))?");
  private static final Pattern TIME = Pattern.compile("(\\d{1,2})(?::([0-5]\\d))?");
  private static final String EXPECTED =
      "expected days, hours or both, such as 'Mon-Fri 22:00-06:00, Sat-Sun'";

  private final String text;
  private final BitSet minutes = new BitSet(MINUTES_A_WEEK);

  private Windows(String text) {
    this.text = text;
  }

  /** Reads windows that commas separate. One that passes midnight belongs to the day it starts. */
  public static Windows parse(String text) {
    String plain =
        text.toLowerCase(Locale.ROOT)
            .replaceAll("[\\h\\v]+", " ")
            .replaceAll(" ?\\p{Pd} ?", "-")
            .strip();
    Windows windows = new Windows(plain);
    for (String window : plain.split(",", -1)) {
      windows.open(window.strip());
    }
    return windows;
  }

  public boolean contain(LocalDateTime time) {
    return minutes.get(
        (time.getDayOfWeek().getValue() - 1) * MINUTES_A_DAY
            + time.getHour() * 60
            + time.getMinute());
  }

  private void open(String window) {
    Matcher parts = WINDOW.matcher(window);
    if (window.isEmpty() || !parts.matches()) {
      throw new IllegalArgumentException(EXPECTED);
    }
    Optional<Integer> first = Optional.ofNullable(parts.group("first")).map(Windows::day);
    int last = Optional.ofNullable(parts.group("last")).map(Windows::day).or(() -> first).orElse(6);
    int from = Optional.ofNullable(parts.group("from")).map(Windows::minute).orElse(0);
    int to = Optional.ofNullable(parts.group("to")).map(Windows::minute).orElse(MINUTES_A_DAY);
    if (from == to) {
      throw new IllegalArgumentException(
          "a window ends when it starts; a whole day is 00:00-24:00");
    }
    int end = to > from ? to : to + MINUTES_A_DAY;
    for (int days = Math.floorMod(last - first.orElse(0), 7); days >= 0; days--) {
      for (int minute = from; minute < end; minute++) {
        minutes.set(((first.orElse(0) + days) * MINUTES_A_DAY + minute) % MINUTES_A_WEEK);
      }
    }
  }

  private static int day(String name) {
    return Stream.of(DayOfWeek.values())
            .filter(day -> day.name().toLowerCase(Locale.ROOT).startsWith(name))
            .findAny()
            .orElseThrow(() -> new IllegalArgumentException(name + " is no day of the week"))
            .getValue()
        - 1;
  }

  private static int minute(String time) {
    Matcher parts = TIME.matcher(time);
    if (parts.matches()) {
      int minute =
          Integer.parseInt(parts.group(1)) * 60
              + Integer.parseInt(Objects.requireNonNullElse(parts.group(2), "0"));
      if (minute <= MINUTES_A_DAY) {
        return minute;
      }
    }
    throw new IllegalArgumentException(time + " is no time of day");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Windows windows && minutes.equals(windows.minutes);
  }

  @Override
  public int hashCode() {
    return minutes.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
