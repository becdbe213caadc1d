package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.OptimizationView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option.Step;
import io.laketender.core.option.Options;
import picocli.CommandLine.Command;

@Command(name = "optimize", description = "Compact, update the indexes, then clean up.")
final class OptimizeCommand extends TargetCommand {
  OptimizeCommand(Session session) {
    super(session, Step.COMPACT, Step.INDEX, Step.CLEANUP);
    flags.alsoNamed(CommonOptions.OLDER_THAN, "--cleanup-older-than");
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    return new OptimizationView(maintenance.optimize(options));
  }
}
