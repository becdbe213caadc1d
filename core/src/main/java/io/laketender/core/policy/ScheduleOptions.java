package io.laketender.core.policy;

import io.laketender.core.option.Option;
import io.laketender.core.option.ValueType;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;

/** When, and how much, a fleet or a watcher works. They stand beside the options of optimize. */
public final class ScheduleOptions {
  public static final Option<Duration> INTERVAL =
      Option.of(
          "interval",
          ValueType.DURATION
              .where(interval -> !interval.isZero(), "it must be more than 0")
              .where(interval -> interval.toDays() <= 365, "it must be at most a year"),
          "The pause between two polls. Default: 5 minutes.");

  public static final Option<Long> MIN_FRAGMENTS_SAVED =
      Option.of(
          "min_fragments_saved",
          ValueType.count(1, Long.MAX_VALUE),
          "Optimize a table once that leaves it this many fragments fewer, or drops dead bytes."
              + " Default: 8.");

  public static final Option<Duration> CLEANUP_INTERVAL =
      Option.of(
          "cleanup_interval",
          ValueType.DURATION,
          "Clean up this often even where there is nothing to compact. Default: 1 day.");

  public static final Option<Windows> WINDOWS =
      Option.of(
          "windows",
          ValueType.of("HOURS,...", Windows::parse, Windows::toString),
          "The hours in which work may start, such as 'Mon-Fri 22:00-06:00'. Default: any.");

  public static final Option<ZoneId> TIME_ZONE =
      Option.of(
          "time_zone",
          ValueType.of("ZONE", ScheduleOptions::zone, ZoneId::getId),
          "The time zone of the windows, such as Europe/Berlin. Default: UTC.");

  public static final Option<Duration> MAX_RUN_TIME =
      Option.of(
          "max_run_time",
          ValueType.DURATION.where(limit -> !limit.isZero(), "it must be more than 0"),
          "Start no more work after this long in one run or poll. Default: no limit.");

  public static final Option<Long> MAX_RUN_BYTES =
      Option.of(
          "max_run_bytes",
          ValueType.SIZE.where(bytes -> bytes > 0, "it must be at least 1"),
          "The most bytes to rewrite in one run or poll, over all tables. Default: no limit.");

  public static final Option<Shard> SHARD =
      Option.of(
          "shard",
          ValueType.of("I/N", Shard::parse, Shard::toString),
          "Work only on the share of the tables that falls to replica I of N.");

  /** Those that concern a whole run, and so cannot differ between its targets. */
  public static final List<Option<?>> OF_THE_RUN =
      List.of(INTERVAL, MAX_RUN_TIME, MAX_RUN_BYTES, SHARD);

  /** Every option of this class. */
  public static final List<Option<?>> ALL =
      List.of(
          INTERVAL,
          MIN_FRAGMENTS_SAVED,
          CLEANUP_INTERVAL,
          WINDOWS,
          TIME_ZONE,
          MAX_RUN_TIME,
          MAX_RUN_BYTES,
          SHARD);

  private ScheduleOptions() {}

  private static ZoneId zone(String text) {
    String name = text.strip();
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(name::equalsIgnoreCase)
              .findAny()
              .orElse(name));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "expected the name of a time zone, such as Europe/Berlin", e);
    }
  }
}
