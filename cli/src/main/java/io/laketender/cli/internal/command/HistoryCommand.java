package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.HistoryView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option.Step;
import io.laketender.core.option.Options;
import picocli.CommandLine.Command;

@Command(
    name = "history",
    description = "List the retained versions, with what each did to rows and files.")
final class HistoryCommand extends TargetCommand {
  HistoryCommand(Session session) {
    super(session, Step.VERIFY);
    flags.without(CommonOptions.FULL, CommonOptions.NUM_THREADS);
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    return new HistoryView(maintenance.history(options));
  }
}
