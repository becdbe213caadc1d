package io.laketender.core.option;

import io.laketender.core.InvalidOptionException;
import java.time.Duration;
import java.time.Instant;

/**
 * The line between old and recent: an age, or a fixed moment. Later releases may add other kinds,
 * so use {@link #resolve} and do not switch over them.
 */
public sealed interface Cutoff {
  /**
   * Old is whatever is older than {@code age} when the run begins. With an age of zero, even the
   * version that the run began on can expire.
   */
  static Cutoff age(Duration age) {
    return new Age(age);
  }

  /** Old is whatever happened before {@code moment}. */
  static Cutoff at(Instant moment) {
    return new Moment(moment);
  }

  /** Whatever happened before the returned moment is old. */
  Instant resolve(Instant now);

  /** Whether this is the age 0, which spares nothing, whatever any clock said. */
  default boolean sparesNothing() {
    return equals(age(Duration.ZERO));
  }

  /** Refuses a moment more than a week ahead: a mistyped year would make everything old. */
  default void requirePlausible(Option<?> option, Instant now) {
    if (resolve(now).isAfter(now.plus(Duration.ofDays(7)))) {
      throw new InvalidOptionException(
          "%s is %s, more than a week ahead; check the year, or give the age 0 to keep nothing"
              .formatted(option, resolve(now)));
    }
  }

  /** Old is whatever is older than {@code age} when the run begins. */
  record Age(Duration age) implements Cutoff {
    @Override
    public Instant resolve(Instant now) {
      return age.toSeconds() > now.getEpochSecond() ? Instant.EPOCH : now.minus(age);
    }
  }

  /** Old is whatever happened before {@code moment}. */
  record Moment(Instant moment) implements Cutoff {
    @Override
    public Instant resolve(Instant now) {
      return moment;
    }
  }
}
