package io.laketender.cli.internal.command;

import io.laketender.Fleet;
import io.laketender.Laketender;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option.Step;
import io.laketender.core.option.Options;
import io.laketender.core.policy.Policy;
import io.laketender.core.policy.ScheduleOptions;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that works on targets, or on those of a policy file. */
abstract class FleetCommand extends Subcommand {
  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description =
          "Work on the targets of this YAML file, each table by its own rule, in place of a"
              + " TARGET.")
  private @Nullable Path policyFile;

  FleetCommand(Session session) {
    super(session, Step.COMPACT, Step.INDEX, Step.CLEANUP);
    flags.alsoNamed(CommonOptions.OLDER_THAN, "--cleanup-older-than");
  }

  abstract List<String> targets();

  final Fleet fleet(Laketender tender) {
    if (targets().isEmpty() == (policyFile == null)) {
      throw new InvalidOptionException(
          policyFile == null
              ? "give a TARGET, or --policy FILE"
              : "the policy lists the targets; give either a TARGET or --policy");
    }
    return policyFile == null ? tender.fleet(Policy.of(targets())) : tender.fleet(policyFile);
  }

  /** One target with no schedule needs no ranking of its tables, and so is opened as such. */
  final <T> T call(
      Laketender tender,
      BiFunction<Maintenance, Options, T> onTarget,
      BiFunction<Fleet, Options, T> onFleet) {
    if (policyFile != null
        || targets().size() != 1
        || !Collections.disjoint(flags.values().keys(), ScheduleOptions.ALL)) {
      return onFleet.apply(fleet(tender), flags.values());
    }
    Options options = flags.valuesFor(targets().get(0));
    try (Maintenance maintenance = tender.open(targets().get(0))) {
      return onTarget.apply(maintenance, options);
    }
  }
}
