package io.laketender.executor.internal.policy;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.policy.ScheduleOptions;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Where in a policy an option stands. */
enum Level {
  CALL,
  DEFAULTS,
  TARGET,
  TABLE;

  private static final Set<Option.Step> STEPS =
      Set.of(Option.Step.COMPACT, Option.Step.INDEX, Option.Step.CLEANUP);

  static boolean appliesToOptimize(Option<?> option) {
    return ScheduleOptions.ALL.contains(option) || !Collections.disjoint(option.steps(), STEPS);
  }

  /** Whether it says where tables are, as a branch or a data path does, and not what to do. */
  static boolean locates(Option<?> option) {
    return option.steps().contains(Option.Step.CONFIG);
  }

  /** Why the option cannot stand here, if so. */
  Optional<String> objectionTo(Option<?> option, boolean sharedHistory) {
    if (!appliesToOptimize(option)) {
      return Optional.of(option + " does not apply to optimize; leave it out");
    }
    if (this != CALL
        && List.of(CommonOptions.DRY_RUN, CommonOptions.TABLE, CommonOptions.REWRITE_ALL)
            .contains(option)) {
      return Optional.of(option + " belongs to one call, not to a policy; give it as a flag");
    }
    if ((this == TARGET || this == TABLE) && ScheduleOptions.OF_THE_RUN.contains(option)) {
      return Optional.of(option + " applies to a whole run; move it to defaults");
    }
    if (this == TABLE && sharedHistory && concernsTheHistory(option)) {
      return Optional.of(
          option
              + " applies to the whole lake, whose snapshots span its tables; move it to the"
              + " target");
    }
    return Optional.empty();
  }

  private static boolean concernsTheHistory(Option<?> option) {
    return !option.equals(CommonOptions.MIN_RETENTION)
        && (option.steps().contains(Option.Step.CLEANUP)
            || option.equals(ScheduleOptions.CLEANUP_INTERVAL));
  }
}
