package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.BackupView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Option.Step;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description = {
      "Copy a table, a folder of them, or a lake with its catalog, while writers go on.",
      "A second run copies only what is new, and resumes one that was killed."
    })
final class BackupCommand extends TargetCommand {
  @Parameters(
      index = "1",
      paramLabel = "DEST",
      description = "A folder in any store, which is empty or holds this target's backup.")
  private String destination = "";

  BackupCommand(Session session) {
    super(session, Step.BACKUP);
  }

  /** Reads the folder of a backup. A lake's target would pass for a relative path. */
  static Location folder(String text) {
    if (text.strip().toLowerCase(Locale.ROOT).startsWith("ducklake:")) {
      // Not echoed, since it may hold a password.
      throw new InvalidOptionException(
          "a backup is a folder, which holds a lake's catalog too; give its path or URI without"
              + " ducklake:");
    }
    return Location.parseEscaped(text);
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    return new BackupView(maintenance.backup(folder(destination), options));
  }
}
