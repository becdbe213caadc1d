package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.CleanupView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option.Step;
import io.laketender.core.option.Options;
import picocli.CommandLine.Command;

@Command(
    name = "cleanup",
    description = "Expire old versions, and delete the files that nothing retained reaches.")
final class CleanupCommand extends TargetCommand {
  CleanupCommand(Session session) {
    super(session, Step.CLEANUP);
    flags.alsoNamed(CommonOptions.OLDER_THAN, "--cleanup-older-than");
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    return new CleanupView(maintenance.cleanup(options));
  }
}
