package io.laketender.table.ducklake.internal.cleanup;

import static java.util.Comparator.comparing;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.table.CleanupPolicy;
import io.laketender.core.table.Retention;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.DuckLakeOptions.Cleanup;
import io.laketender.table.ducklake.internal.catalog.Settings;
import io.laketender.table.ducklake.internal.catalog.StoredOptions;
import io.laketender.table.ducklake.internal.catalog.TableChoice;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** What one cleanup may remove: the call's options over the lake's, over the defaults. */
public record CleanupRules(Options options, Settings settings) {
  private static final Duration DEFAULT_FILE_AGE = Duration.ofDays(2);

  /** Throws if the options contradict each other. */
  public static void validate(Options options) {
    if (options.get(DuckLakeOptions.VERSIONS).isPresent()
        && options.get(CommonOptions.OLDER_THAN).isPresent()) {
      throw new InvalidOptionException(
          "versions and older_than both choose snapshots; give one of them");
    }
    if (options.isOn(DuckLakeOptions.CLEANUP_ALL)
        && options.get(DuckLakeOptions.DELETE_OLDER_THAN).isPresent()) {
      throw new InvalidOptionException(
          "cleanup_all takes files of any age; give either it or an age");
    }
    Optional<Option<?>> lakeWide =
        options.keys().stream()
            .filter(option -> option.steps().equals(Set.of(Option.Step.CLEANUP)))
            .filter(option -> !option.equals(CommonOptions.MIN_RETENTION))
            .min(comparing(Option::name));
    if (lakeWide.isPresent() && isNarrowed(options)) {
      throw new InvalidOptionException(
          lakeWide.get()
              + " applies to the whole lake, whose snapshots span its tables; clean up without a"
              + " schema, table or partition");
    }
  }

  /** Whether the call is about a part of the lake, which a cleanup cannot be. */
  static boolean isNarrowed(Options options) {
    return !TableChoice.isWholeLake(options) || options.get(DuckLakeOptions.PARTITION).isPresent();
  }

  /** Whether a file that is scheduled at {@code now} may be deleted at once. */
  public boolean deletesAtOnce(Instant now) {
    return isDue(now, now);
  }

  /** How long a scheduled file waits; empty if that is given as a date. */
  Optional<Duration> fileDelay(Instant now) {
    return options.isOn(DuckLakeOptions.CLEANUP_ALL)
        ? Optional.of(Duration.ZERO)
        : Optional.of(fileAge())
            .filter(Cutoff.Age.class::isInstance)
            .map(age -> Duration.between(age.resolve(now), now));
  }

  /** The rules of a cleanup of the whole lake, for which every file has waited long enough. */
  CleanupRules inTime() {
    return new CleanupRules(
        Options.none()
            .with(DuckLakeOptions.CLEANUP_ALL, true)
            .with(DuckLakeOptions.DELETE_FOREIGN, deletesForeignFiles()),
        settings);
  }

  boolean removes(Cleanup kind) {
    return !isNarrowed(options)
        && options.get(DuckLakeOptions.CLEANUP_ONLY).map(kind::equals).orElse(true);
  }

  /** Whether the call names orphans as its one job, as DuckLake's own does. */
  boolean isAboutOrphansAlone() {
    return options.get(DuckLakeOptions.CLEANUP_ONLY).equals(Optional.of(Cleanup.ORPHANS));
  }

  boolean deletesFiles() {
    return removes(Cleanup.OLD_FILES) || removes(Cleanup.ORPHANS);
  }

  boolean deletesForeignFiles() {
    return options.isOn(DuckLakeOptions.DELETE_FOREIGN);
  }

  boolean isDue(Instant scheduled, Instant now) {
    return removes(Cleanup.OLD_FILES)
        && (options.isOn(DuckLakeOptions.CLEANUP_ALL)
            || !scheduled.isAfter(fileAge().resolve(now)));
  }

  CleanupPolicy policy(Instant now) {
    return new CleanupPolicy(retention(), orphans(now), OptionalLong.empty());
  }

  Retention retention() {
    if (!removes(Cleanup.SNAPSHOTS)) {
      return Retention.KEEP_ALL;
    }
    Retention retention =
        Retention.of(settings.get(StoredOptions.EXPIRE_OLDER_THAN), Optional.empty())
            .atLeast(settings.minRetention())
            .overriddenBy(options);
    return options
        .get(DuckLakeOptions.VERSIONS)
        .map(
            chosen ->
                new Retention(
                    Optional.empty(),
                    retention.retainVersions(),
                    List.of(),
                    chosen,
                    retention.minimum()))
        .orElse(retention);
  }

  private Cutoff fileAge() {
    return options
        .get(DuckLakeOptions.DELETE_OLDER_THAN)
        .orElseGet(
            () ->
                Cutoff.age(settings.get(StoredOptions.DELETE_OLDER_THAN).orElse(DEFAULT_FILE_AGE)));
  }

  /**
   * A running writer's files look like orphans. Only a call that is about orphans alone can shorten
   * their two days of safety, and a stored option never does.
   */
  CleanupPolicy.Orphans orphans(Instant now) {
    boolean alone = isAboutOrphansAlone();
    if (options.isOn(CommonOptions.DELETE_UNVERIFIED)
        || (alone && options.isOn(DuckLakeOptions.CLEANUP_ALL))) {
      return CleanupPolicy.Orphans.ALL;
    }
    boolean given = alone && options.get(DuckLakeOptions.DELETE_OLDER_THAN).isPresent();
    if (!fileAge().resolve(now).isAfter(now.minus(DEFAULT_FILE_AGE))) {
      return CleanupPolicy.Orphans.abandoned(fileAge());
    }
    return given
        ? new CleanupPolicy.Orphans(fileAge(), true)
        : CleanupPolicy.Orphans.abandoned(Cutoff.age(DEFAULT_FILE_AGE));
  }
}
