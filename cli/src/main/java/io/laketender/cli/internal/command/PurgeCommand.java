package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.PurgeView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "purge",
    description = {
      "Erase every row that has been deleted, and all history, for good.",
      "Without --yes it only shows what would go."
    })
final class PurgeCommand extends TargetCommand {
  @Option(names = "--yes", description = "Really do it. This cannot be undone.")
  private boolean yes;

  PurgeCommand(Session session) {
    super(
        session,
        OptionFlags.ofScopeAnd(
            session.formats(),
            "dry_run",
            "grace",
            "num_threads",
            "rewrite_all",
            "delete_unverified",
            "index_builder",
            "index_interpreter",
            "index_build_timeout",
            "prune_tagged",
            "delete_foreign",
            "claim_data_path",
            "commit_message",
            "author"));
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    return new PurgeView(
        maintenance.purge(yes ? options : options.with(CommonOptions.DRY_RUN, true)));
  }
}
