package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.CompactionView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Option.Step;
import io.laketender.core.option.Options;
import picocli.CommandLine.Command;

@Command(
    name = "compact",
    description = "Merge small files and drop deleted rows. Old versions keep the old files.")
final class CompactCommand extends TargetCommand {
  CompactCommand(Session session) {
    super(session, Step.COMPACT);
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    return new CompactionView(maintenance.compact(options));
  }
}
