package io.laketender.cli.internal.console;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Numbers and times as people like to read them, the same in every locale. */
public final class Humanize {
  private static final List<String> DECIMAL_UNITS =
      List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");
  private static final List<String> BINARY_UNITS =
      List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");
  private static final DateTimeFormatter MOMENT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final Pattern CONTROL_CHARACTERS = Pattern.compile("\\p{Cc}+");
  private static final int MAX_RANGES = 6;

  private Humanize() {}

  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** Such as "1 file" or "2,000 files". */
  public static String count(long count, String singular) {
    return number(count) + " " + singular + (count == 1 ? "" : "s");
  }

  public static String bytes(long bytes) {
    double amount = (double) bytes;
    int unit = 0;
    for (; amount >= 999.5; unit++) {
      amount /= 1000;
    }
    boolean tenths = unit > 0 && amount < 99.95;
    return String.format(
        Locale.ROOT, tenths ? "%.1f %s" : "%.0f %s", amount, DECIMAL_UNITS.get(unit));
  }

  /** A power of two, such as "64 KiB". */
  public static String binaryBytes(long bytes) {
    int unit = bytes == 0 ? 0 : (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
    return (bytes >> (10 * unit)) + " " + BINARY_UNITS.get(unit);
  }

  public static String percent(long part, long whole) {
    return String.format(Locale.ROOT, "%.1f%%", whole == 0 ? 0 : 100.0 * part / whole);
  }

  public static String duration(Duration duration) {
    if (duration.toSeconds() < 10) {
      return String.format(Locale.ROOT, "%.1f s", duration.toMillis() / 1000.0);
    }
    if (duration.toMinutes() == 0) {
      return duration.toSeconds() + " s";
    }
    return duration.toHours() == 0
        ? duration.toMinutes() + " min " + duration.toSecondsPart() + " s"
        : duration.toHours() + " h " + duration.toMinutesPart() + " min";
  }

  public static String moment(Instant moment) {
    return MOMENT.format(moment);
  }

  /** Such as "0-29, 31", cut short if there are many runs. */
  public static String ranges(List<Long> ids) {
    List<String> ranges = new ArrayList<>();
    int start = 0;
    while (start < ids.size() && ranges.size() < MAX_RANGES) {
      int last = start;
      while (last + 1 < ids.size() && ids.get(last + 1) == ids.get(last) + 1) {
        last++;
      }
      ranges.add(ids.get(start) + (last > start ? "-" + ids.get(last) : ""));
      start = last + 1;
    }
    String rest = start < ids.size() ? " and " + number(ids.size() - start) + " more" : "";
    return String.join(", ", ranges) + rest;
  }

  /** Names come from tables, and must neither break a line nor command the terminal. */
  public static String printable(String text) {
    return CONTROL_CHARACTERS.matcher(text).replaceAll(" ");
  }
}
