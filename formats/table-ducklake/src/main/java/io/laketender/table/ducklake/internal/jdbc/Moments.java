package io.laketender.table.ducklake.internal.jdbc;

import io.laketender.core.LaketenderException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Timestamps as catalogs spell them. SQLite keeps them as text, in the writer's own zone. */
final class Moments {
  private static final DateTimeFormatter WRITTEN =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.MICRO_OF_SECOND, 0, 6, true)
          .appendLiteral("+00")
          .toFormatter(Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private static final DateTimeFormatter READ =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .optionalStart()
          .appendOffset("+HH:mm:ss", "Z")
          .optionalEnd()
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT);

  private Moments() {}

  static String format(Instant moment) {
    return WRITTEN.format(moment);
  }

  static Instant parse(String text) {
    try {
      return OffsetDateTime.parse(text.replace(' ', 'T'), READ).toInstant();
    } catch (DateTimeParseException e) {
      throw new LaketenderException(
          "the catalog holds '" + text + "' where a timestamp belongs; correct that row", e);
    }
  }
}
