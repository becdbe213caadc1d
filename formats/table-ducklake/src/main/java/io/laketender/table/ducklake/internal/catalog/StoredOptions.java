package io.laketender.table.ducklake.internal.catalog;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.ValueType;
import io.laketender.core.table.OwnKeys;
import io.laketender.table.ducklake.DuckLakeOptions;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The options that a catalog stores, each written back in a spelling that DuckDB reads. */
public final class StoredOptions {
  private static final List<String> CODECS =
      List.of("uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4", "lz4_raw");

  private static final ValueType<Duration> INTERVAL =
      ValueType.of("AGE", ValueType.DURATION::parse, StoredOptions::interval);

  public static final Option<Double> REWRITE_DELETE_THRESHOLD =
      stored("rewrite_delete_threshold", DuckLakeOptions.DELETE_THRESHOLD.type());
  public static final Option<Boolean> AUTO_COMPACT = stored("auto_compact", ValueType.BOOLEAN);
  public static final Option<Boolean> HIVE_FILE_PATTERN =
      stored("hive_file_pattern", ValueType.BOOLEAN);
  public static final Option<Boolean> REQUIRE_COMMIT_MESSAGE =
      stored("require_commit_message", ValueType.BOOLEAN);
  public static final Option<Duration> EXPIRE_OLDER_THAN = stored("expire_older_than", INTERVAL);
  public static final Option<Duration> DELETE_OLDER_THAN = stored("delete_older_than", INTERVAL);
  public static final Option<String> PARQUET_COMPRESSION =
      stored(
          "parquet_compression",
          ValueType.<String>of("CODEC", text -> text.strip().toLowerCase(Locale.ROOT), text -> text)
              .where(CODECS::contains, "it must be one of " + String.join(", ", CODECS)));
  public static final Option<Long> PARQUET_COMPRESSION_LEVEL =
      stored("parquet_compression_level", ValueType.count(0, Integer.MAX_VALUE));
  public static final Option<Long> PARQUET_VERSION =
      stored(
          "parquet_version",
          ValueType.of(
              "VERSION",
              text -> ValueType.count(1, 2).parse(text.strip().replaceFirst("^[Vv]", "")),
              version -> "V" + version));
  public static final Option<Long> PARQUET_ROW_GROUP_SIZE =
      stored("parquet_row_group_size", ValueType.count(1, Long.MAX_VALUE));
  public static final Option<Long> PARQUET_ROW_GROUP_SIZE_BYTES =
      stored("parquet_row_group_size_bytes", DuckLakeOptions.TARGET_FILE_SIZE.type());

  /** Set by names of columns; see {@link SkippedStatistics}. */
  public static final Option<String> SKIP_STATS_COLUMNS =
      stored("skip_stats_columns", ValueType.TEXT);

  /** All that may be set, including those that only DuckDB's own writes read. */
  public static final List<Option<?>> ALL =
      List.of(
          DuckLakeOptions.TARGET_FILE_SIZE,
          REWRITE_DELETE_THRESHOLD,
          AUTO_COMPACT,
          REQUIRE_COMMIT_MESSAGE,
          EXPIRE_OLDER_THAN,
          DELETE_OLDER_THAN,
          PARQUET_COMPRESSION,
          PARQUET_COMPRESSION_LEVEL,
          PARQUET_VERSION,
          PARQUET_ROW_GROUP_SIZE,
          PARQUET_ROW_GROUP_SIZE_BYTES,
          stored("data_inlining_row_limit", ValueType.count(0, Long.MAX_VALUE)),
          HIVE_FILE_PATTERN,
          SKIP_STATS_COLUMNS,
          stored("per_thread_output", ValueType.BOOLEAN),
          stored("sort_on_insert", ValueType.BOOLEAN),
          stored("write_deletion_vectors", ValueType.BOOLEAN),
          OwnKeys.PAUSED,
          OwnKeys.MIN_RETENTION,
          OwnKeys.SORT_BY,
          OwnKeys.CLUSTER_BY);

  /** Those that are read at the lake's scope alone. */
  public static final Set<Option<?>> LAKE_WIDE =
      Set.of(EXPIRE_OLDER_THAN, DELETE_OLDER_THAN, REQUIRE_COMMIT_MESSAGE);

  /** The options of a call that each stored one stands in for. */
  static final Map<Option<?>, List<Option<?>>> CALL_OPTIONS =
      Map.of(
          DuckLakeOptions.TARGET_FILE_SIZE,
          List.of(DuckLakeOptions.TARGET_FILE_SIZE),
          REWRITE_DELETE_THRESHOLD,
          List.of(DuckLakeOptions.DELETE_THRESHOLD),
          EXPIRE_OLDER_THAN,
          List.of(CommonOptions.OLDER_THAN),
          DELETE_OLDER_THAN,
          List.of(DuckLakeOptions.DELETE_OLDER_THAN),
          OwnKeys.SORT_BY,
          List.of(CommonOptions.SORT_BY, CommonOptions.CLUSTER_BY),
          OwnKeys.CLUSTER_BY,
          List.of(CommonOptions.SORT_BY, CommonOptions.CLUSTER_BY));

  private static final Set<String> NAMES =
      ALL.stream().map(Option::name).collect(Collectors.toUnmodifiableSet());

  private StoredOptions() {}

  public static Set<String> names() {
    return NAMES;
  }

  private static <T> Option<T> stored(String name, ValueType<T> type) {
    return Option.of(name, type, "DuckLake's option " + name + ".");
  }

  private static String interval(Duration age) {
    if (age.toNanosPart() != 0) {
      return age.dividedBy(ChronoUnit.MICROS.getDuration()) + " microseconds";
    }
    return age.equals(Duration.ofDays(age.toDays()))
        ? age.toDays() + " days"
        : age.toSeconds() + " seconds";
  }
}
