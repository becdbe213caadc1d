package io.laketender.simulation;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Options;
import java.time.Duration;

/** A retention, as a call asks for it and as the model understands it. */
enum Policy {
  /** That of a step which is no cleanup. */
  KEEP_ALL(Duration.ofDays(100_000), 1),
  EXPIRE_ALL(Duration.ZERO, 1),
  TWO_DAYS(Duration.ofDays(2), 1),
  A_WEEK(Duration.ofDays(7), 1),
  THREE_VERSIONS(Duration.ofHours(1), 3);

  private final Duration age;
  private final long versions;

  Policy(Duration age, long versions) {
    this.age = age;
    this.versions = versions;
  }

  Options options() {
    return versions > 1
        ? Options.none().with(CommonOptions.RETAIN_VERSIONS, versions)
        : Options.none().with(CommonOptions.OLDER_THAN, Cutoff.age(age));
  }

  boolean lets(Duration sinceReplaced, long newerVersions) {
    return sinceReplaced.compareTo(age) >= 0 && newerVersions >= versions;
  }
}
