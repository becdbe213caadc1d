package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.IndexView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Option.Step;
import io.laketender.core.option.Options;
import picocli.CommandLine.Command;

@Command(
    name = "index",
    description = "Catch a Lance table's indexes up with deferred remaps, and index its new rows.")
final class IndexCommand extends TargetCommand {
  IndexCommand(Session session) {
    super(session, Step.INDEX);
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    return new IndexView(maintenance.index(options));
  }
}
