package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.RepairView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Option.Step;
import io.laketender.core.option.Options;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "repair",
    description = "Put back the files that verify finds missing or damaged, or give up their rows.")
final class RepairCommand extends TargetCommand {
  @Option(
      names = "--from",
      paramLabel = "BACKUP",
      description = "Take the files from this backup, after checking them.")
  private @Nullable String backup;

  @Option(
      names = "--drop-damaged",
      description = "Commit a version without the damaged files, and say which rows are gone.")
  private boolean dropDamaged;

  RepairCommand(Session session) {
    super(session, Step.REPAIR);
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    if (dropDamaged == (backup != null)) {
      throw new InvalidOptionException(
          "give either --from BACKUP or, for what no backup has, --drop-damaged");
    }
    return new RepairView(
        backup == null
            ? maintenance.dropDamaged(options)
            : maintenance.repair(BackupCommand.folder(backup), options));
  }
}
