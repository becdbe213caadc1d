package io.laketender.table.lance.internal.cleanup;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Options;
import io.laketender.core.table.Retention;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.internal.layout.TableConfig;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** What one cleanup is to do: the call's options over the table's config over the defaults. */
public record CleanupSettings(
    Retention retention,
    boolean pruneTagged,
    OptionalLong deleteRequestsPerSecond,
    List<String> warnings) {
  /** How long a writer may take between writing a file and committing it. */
  private static final Duration UNVERIFIED_WINDOW = Duration.ofDays(7);

  private static final Cutoff DEFAULT_AGE = Cutoff.age(Duration.ofDays(7));

  public static CleanupSettings of(Options options, TableConfig config) {
    Optional<Cutoff> olderThan = options.get(CommonOptions.OLDER_THAN);
    Optional<Long> retainVersions = options.get(CommonOptions.RETAIN_VERSIONS);
    if (!hasOwnRetention(options)) {
      olderThan = config.get(TableConfig.OLDER_THAN).map(Cutoff::age);
      retainVersions = config.get(TableConfig.RETAIN_VERSIONS);
    }
    if (olderThan.isEmpty() && retainVersions.isEmpty()) {
      olderThan = Optional.of(DEFAULT_AGE);
    }
    Duration unverified =
        options.isOn(CommonOptions.DELETE_UNVERIFIED) ? Duration.ZERO : UNVERIFIED_WINDOW;
    return new CleanupSettings(
        new Retention(olderThan, unboxed(retainVersions), Set.of(), Cutoff.age(unverified)),
        options.isOn(LanceOptions.PRUNE_TAGGED),
        unboxed(config.get(TableConfig.DELETE_RATE_LIMIT)),
        config.cleanupWarnings());
  }

  /** Whether the call's retention replaces the stored one. */
  public static boolean hasOwnRetention(Options options) {
    return options.keys().contains(CommonOptions.OLDER_THAN)
        || options.keys().contains(CommonOptions.RETAIN_VERSIONS);
  }

  private static OptionalLong unboxed(Optional<Long> value) {
    return value.map(OptionalLong::of).orElse(OptionalLong.empty());
  }
}
