package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.View;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import picocli.CommandLine.Parameters;

/** A command that works on one target. */
abstract class TargetCommand extends Subcommand {
  static final String TARGET_HELP =
      "A Lance dataset or a folder of them, as a path or a URI; or a DuckLake as typed after"
          + " ATTACH, such as ducklake:lake.ducklake.";

  @Parameters(index = "0", paramLabel = "TARGET", description = TARGET_HELP)
  private String target = "";

  TargetCommand(Session session, OptionFlags flags) {
    super(session, flags);
  }

  TargetCommand(Session session, Option.Step... steps) {
    super(session, steps);
  }

  abstract View run(Laketender tender, Maintenance maintenance, Options options);

  String target() {
    return target;
  }

  @Override
  final int run(Laketender tender) {
    Options options = flags.valuesFor(target());
    try (Maintenance maintenance = tender.open(target())) {
      return output.show(run(tender, maintenance, options));
    }
  }
}
