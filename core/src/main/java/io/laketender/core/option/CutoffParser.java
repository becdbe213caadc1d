package io.laketender.core.option;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An age, a date or a timestamp. One without a zone is local time, as in DuckDB. */
final class CutoffParser {
  private static final String DATE_EXAMPLE = "as in 2025-06-30 or 2025-06-30T14:00:00Z";
  private static final Pattern MOMENT =
      Pattern.compile(
          "(?<year>\\d{4})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)"
              + "(?:[T ](?<time>\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?))?"
              + " ?(?<zone>Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?)?");
  private static final Pattern OTHER_DATE = Pattern.compile("\\d+[-/.]\\d+[-/.]\\d+.*");

  private CutoffParser() {}

  static Cutoff parse(String typed) {
    String text = ValueParser.tidy(typed);
    Matcher moment = MOMENT.matcher(text.toUpperCase(Locale.ROOT));
    if (moment.matches()) {
      return Cutoff.at(instant(moment));
    }
    if (OTHER_DATE.matcher(text).matches()) {
      throw new IllegalArgumentException("write a date as year, month and day, " + DATE_EXAMPLE);
    }
    if (text.equalsIgnoreCase("now")) {
      return Cutoff.age(Duration.ZERO);
    }
    return Cutoff.age(DurationParser.parse(text.replaceFirst("(?i) ago$", "")));
  }

  static String format(Cutoff cutoff) {
    return cutoff instanceof Cutoff.Age age
        ? DurationParser.format(age.age())
        : cutoff.resolve(Instant.EPOCH).toString();
  }

  private static Instant instant(Matcher moment) {
    String time = moment.group("time");
    String zone = moment.group("zone");
    try {
      return ZonedDateTime.of(
              LocalDate.of(
                  Integer.parseInt(moment.group("year")),
                  Integer.parseInt(moment.group("month")),
                  Integer.parseInt(moment.group("day"))),
              time == null
                  ? LocalTime.MIDNIGHT
                  : LocalTime.parse(time.replaceFirst("^\\d:", "0$0")),
              zone == null ? ZoneId.systemDefault() : ZoneId.of(zone))
          .toInstant();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("there is no such moment; write it " + DATE_EXAMPLE, e);
    }
  }
}
