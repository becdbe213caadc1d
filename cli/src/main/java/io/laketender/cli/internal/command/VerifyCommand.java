package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.VerificationView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Option.Step;
import io.laketender.core.option.Options;
import picocli.CommandLine.Command;

@Command(
    name = "verify",
    description = "Check that every file of every retained version is there and sound.")
final class VerifyCommand extends TargetCommand {
  VerifyCommand(Session session) {
    super(session, Step.VERIFY);
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    return new VerificationView(maintenance.verify(options));
  }
}
