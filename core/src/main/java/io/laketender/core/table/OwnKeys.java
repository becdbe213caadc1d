package io.laketender.core.table;

import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.RowOrder;
import io.laketender.core.option.Spelling;
import io.laketender.core.option.ValueType;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Laketender's own keys in a table's config, which mean the same in every format. */
public final class OwnKeys {
  public static final String PREFIX = "laketender.";

  /** Keeps watchers, and runs that do not name the table, away from it. */
  public static final Option<Boolean> PAUSED = Option.of(PREFIX + "paused", ValueType.BOOLEAN, "");

  /** The stored {@link CommonOptions#MIN_RETENTION}, which no call can lower. */
  public static final Option<Duration> MIN_RETENTION =
      Option.of(PREFIX + "min_retention", ValueType.DURATION, "");

  /** The stored {@link CommonOptions#SORT_BY}. */
  public static final Option<RowOrder> SORT_BY =
      Option.of(PREFIX + "sort_by", CommonOptions.SORT_BY.type(), "");

  /** The stored {@link CommonOptions#CLUSTER_BY}. */
  public static final Option<RowOrder> CLUSTER_BY =
      Option.of(PREFIX + "cluster_by", CommonOptions.CLUSTER_BY.type(), "");

  private OwnKeys() {}

  /**
   * Why a key is refused, if it has our prefix and is not among the {@code known}. It may be a
   * mistyped hold or pause, so the table must not be maintained as if it were not there.
   */
  public static Optional<String> objectionTo(String key, Set<String> known) {
    if (!key.toLowerCase(Locale.ROOT).startsWith(PREFIX) || known.contains(key)) {
      return Optional.empty();
    }
    List<String> ours = known.stream().filter(name -> name.startsWith(PREFIX)).toList();
    return Optional.of(
        "the config key %s is unknown; the nearest known key is %s"
            .formatted(key, Spelling.nearest(key, ours)));
  }

  /** Throws if any of the {@code stored} keys is refused. */
  public static void requireKnown(Collection<String> stored, Set<String> known) {
    Optional<String> objection =
        stored.stream().flatMap(key -> objectionTo(key, known).stream()).findFirst();
    if (objection.isPresent()) {
      throw new UnsupportedTableException(
          objection.get() + ". Remove it with config unset, or use a release that knows it");
    }
  }
}
