package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.RestoreView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option.Step;
import io.laketender.core.option.Options;
import io.laketender.core.option.ValueType;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "restore",
    description = "Make an earlier version's contents the latest, in a new commit.")
final class RestoreCommand extends TargetCommand {
  @Option(
      names = "--to-version",
      paramLabel = "N",
      required = true,
      description = "The version or snapshot to go back to, as history lists it.")
  private String version = "";

  RestoreCommand(Session session) {
    super(session, Step.REPAIR);
    flags.without(CommonOptions.FULL);
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    return new RestoreView(
        maintenance.restore(
            EngineFlags.parse("--to-version", ValueType.count(0, Long.MAX_VALUE), version),
            options));
  }
}
