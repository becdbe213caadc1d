package io.laketender.core.table;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Options;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Which versions a cleanup keeps. With no limit set, nothing expires. The latest version and those
 * that are held always stay.
 *
 * @param olderThan a version expires once it was replaced before this
 * @param retainVersions this many of the newest versions stay, whatever their age
 * @param thinning by increasing age; it expires some versions that {@code olderThan} would keep
 * @param onlyVersions if not empty, only these versions expire
 * @param minimum whatever was replaced less than this long ago stays, in spite of all the above
 */
public record Retention(
    Optional<Cutoff> olderThan,
    OptionalLong retainVersions,
    List<Thinning> thinning,
    Set<Long> onlyVersions,
    Duration minimum) {
  public static final Retention KEEP_ALL = of(Optional.empty(), Optional.empty());

  public Retention {
    thinning = List.copyOf(thinning);
    onlyVersions = Set.copyOf(onlyVersions);
  }

  /**
   * Of the versions committed more than {@code olderThan} before the latest, only the newest of
   * each {@code interval} stays. Intervals are counted from 1970.
   */
  public record Thinning(Duration olderThan, Duration interval) {}

  /** An age and a count. Where both are set, a version must pass both to expire. */
  public static Retention of(Optional<Duration> age, Optional<Long> count) {
    return new Retention(age.map(Cutoff::age), unboxed(count), List.of(), Set.of(), Duration.ZERO);
  }

  /**
   * This stored retention under a call's options: the call's age replaces what is stored about
   * ages, its count the stored count, and whichever it does not give still holds. Of two minimums
   * the longer holds.
   */
  public Retention overriddenBy(Options call) {
    Optional<Cutoff> age = call.get(CommonOptions.OLDER_THAN);
    Optional<Long> count = call.get(CommonOptions.RETAIN_VERSIONS);
    return new Retention(
            age.or(() -> olderThan),
            count.isPresent() ? unboxed(count) : retainVersions,
            age.isPresent() ? List.of() : thinning,
            onlyVersions,
            minimum)
        .atLeast(call.get(CommonOptions.MIN_RETENTION).orElse(minimum));
  }

  /** This retention, with a minimum that is no shorter than {@code floor}. */
  public Retention atLeast(Duration floor) {
    return new Retention(
        olderThan,
        retainVersions,
        thinning,
        onlyVersions,
        Collections.max(List.of(minimum, floor)));
  }

  /** Whether no limit is set, so that nothing expires. */
  public boolean keepsAll() {
    return equals(KEEP_ALL.atLeast(minimum));
  }

  /** This retention or, if it sets no limit, the format's default age. */
  public Retention orElse(Duration defaultAge) {
    return keepsAll() ? of(Optional.of(defaultAge), Optional.empty()).atLeast(minimum) : this;
  }

  private static OptionalLong unboxed(Optional<Long> count) {
    return count.map(OptionalLong::of).orElse(OptionalLong.empty());
  }
}
