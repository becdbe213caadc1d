package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.ExecutionView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.LaketenderException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.Failure;
import io.laketender.core.storage.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "execute",
    description = "Step 2 of compact: rewrite tasks, and write each result beside its task file.")
final class ExecuteCommand extends TargetCommand {
  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "TASK",
      description = "A task file, or a folder of them.")
  private List<String> tasks = List.of();

  ExecuteCommand(Session session) {
    super(session, OptionFlags.ofScopeAnd(session.formats(), "check_rows", "num_threads"));
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    StepFiles files = new StepFiles(tender.store());
    Map<Location, RewriteResult> results = new LinkedHashMap<>();
    List<Failure> failures = new ArrayList<>();
    for (Location taskFile : files.taskFiles(tasks)) {
      try {
        RewriteResult result = maintenance.execute(files.readTask(taskFile), options);
        results.put(files.writeResult(taskFile, result), result);
      } catch (LaketenderException e) {
        failures.add(new Failure(taskFile.toString(), e));
      }
    }
    return new ExecutionView(results, failures);
  }
}
