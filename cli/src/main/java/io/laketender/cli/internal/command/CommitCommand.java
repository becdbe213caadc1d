package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.CompactionView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "commit",
    description = "Step 3 of compact: commit any of a plan's results. Repeating it is harmless.")
final class CommitCommand extends TargetCommand {
  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "RESULT",
      description = "A result file, or a folder of them.")
  private List<String> results = List.of();

  CommitCommand(Session session) {
    super(
        session,
        OptionFlags.ofScopeAnd(
            session.formats(),
            "transaction_properties",
            "index_builder",
            "index_interpreter",
            "commit_message",
            "author"));
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    StepFiles files = new StepFiles(tender.store());
    List<RewriteResult> finished =
        files.resultFiles(results).stream().map(files::readResult).toList();
    return new CompactionView(maintenance.commit(finished, options));
  }
}
