package io.laketender.cli.internal.command;

import io.laketender.Fleet;
import io.laketender.Laketender;
import io.laketender.cli.internal.view.OptimizationView;
import io.laketender.core.Maintenance;
import io.laketender.core.policy.ScheduleOptions;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "optimize", description = "Compact, update the indexes, then clean up.")
final class OptimizeCommand extends FleetCommand {
  @Parameters(arity = "0..1", paramLabel = "TARGET", description = TargetCommand.TARGET_HELP)
  private List<String> targets = List.of();

  OptimizeCommand(Session session) {
    super(session);
    flags.beside(
        List.of(
            ScheduleOptions.WINDOWS,
            ScheduleOptions.TIME_ZONE,
            ScheduleOptions.MAX_RUN_TIME,
            ScheduleOptions.MAX_RUN_BYTES,
            ScheduleOptions.SHARD));
  }

  @Override
  List<String> targets() {
    return targets;
  }

  @Override
  int run(Laketender tender) {
    return output.show(new OptimizationView(call(tender, Maintenance::optimize, Fleet::optimize)));
  }
}
