package io.laketender.table.lance.internal.cleanup;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Options;
import io.laketender.core.table.CleanupPolicy;
import io.laketender.core.table.Retention;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.internal.layout.TableConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;

/** What one cleanup is to do: the call's options over the table's config over the defaults. */
public record CleanupSettings(CleanupPolicy policy, boolean pruneTagged, boolean paused) {
  /** How long a writer may take between writing a file and committing it. */
  private static final Cutoff ORPHAN_AGE = Cutoff.age(Duration.ofDays(7));

  private static final Duration DEFAULT_AGE = Duration.ofDays(7);

  /** Removes nothing. */
  public static final CleanupSettings PAUSED =
      new CleanupSettings(
          new CleanupPolicy(
              Retention.KEEP_ALL,
              CleanupPolicy.Orphans.abandoned(Cutoff.at(Instant.MIN)),
              OptionalLong.empty()),
          false,
          true);

  /** The minimum retention of the {@code main} branch holds for all others too. */
  public static CleanupSettings of(Options options, TableConfig config, TableConfig main) {
    return new CleanupSettings(
        new CleanupPolicy(
            config
                .retention()
                .overriddenBy(options)
                .orElse(DEFAULT_AGE)
                .atLeast(main.minRetention()),
            options.isOn(CommonOptions.DELETE_UNVERIFIED)
                ? CleanupPolicy.Orphans.ALL
                : CleanupPolicy.Orphans.abandoned(ORPHAN_AGE),
            config
                .get(TableConfig.DELETE_RATE_LIMIT)
                .map(OptionalLong::of)
                .orElse(OptionalLong.empty())),
        options.isOn(LanceOptions.PRUNE_TAGGED),
        false);
  }

  /** Whether the call gives an age or a count. */
  public static boolean hasOwnRetention(Options options) {
    return options.keys().contains(CommonOptions.OLDER_THAN)
        || options.keys().contains(CommonOptions.RETAIN_VERSIONS);
  }
}
