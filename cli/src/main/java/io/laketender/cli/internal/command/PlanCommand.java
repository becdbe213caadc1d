package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.PlanView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option.Step;
import io.laketender.core.option.Options;
import io.laketender.core.report.CompactionPlan;
import io.laketender.core.storage.Location;
import io.laketender.table.ducklake.DuckLakeOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "plan", description = "Step 1 of compact: write one file for each task.")
final class PlanCommand extends TargetCommand {
  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "The folder for the task files, as a path or a URI.")
  private String outputFolder = "";

  PlanCommand(Session session) {
    super(session, Step.COMPACT);
    flags
        .without(CommonOptions.DRY_RUN, CommonOptions.CHECK_ROWS, CommonOptions.COMMIT_BATCH_BYTES)
        .without(DuckLakeOptions.COMMIT_MESSAGE, DuckLakeOptions.AUTHOR);
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    StepFiles files = new StepFiles(tender.store());
    Location folder = Location.parse(outputFolder);
    files.requireUnused(folder);
    CompactionPlan plan = maintenance.plan(options);
    return new PlanView(plan.forecast(), files.writeTasks(folder, plan.tasks()));
  }
}
