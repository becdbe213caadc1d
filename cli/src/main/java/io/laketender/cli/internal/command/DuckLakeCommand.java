package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.CheckpointView;
import io.laketender.cli.internal.view.RowsView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.table.ducklake.DuckLake;
import io.laketender.table.ducklake.DuckLakeCall;
import io.laketender.table.ducklake.DuckLakeOptions;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** One of DuckLake's own calls, as a subcommand of {@code ducklake}. */
@Command
final class DuckLakeCommand extends TargetCommand {
  private static final String PREFIX = "ducklake:";

  private final DuckLakeCall call;

  private DuckLakeCommand(Session session, DuckLakeCall call) {
    super(session, OptionFlags.of(call.options()));
    this.call = call;
    if (call == DuckLakeCall.MERGE_ADJACENT_FILES) {
      flags.describedAs(CommonOptions.OLDER_THAN, DuckLakeOptions.MERGE_OLDER_THAN.description());
    }
    if (call == DuckLakeCall.CLEANUP_OLD_FILES || call == DuckLakeCall.DELETE_ORPHANED_FILES) {
      String since = call == DuckLakeCall.CLEANUP_OLD_FILES ? "scheduled" : "written";
      flags.describedAs(
          CommonOptions.OLDER_THAN,
          "Delete files "
              + since
              + " before this age or date. Default: the lake's option, else 2 days.");
    }
  }

  @Command(name = "ducklake", description = "Run one of DuckLake's own maintenance calls.")
  private static final class Group {}

  static CommandLine describeAll(Session session) {
    CommandLine group = new CommandLine(new Group());
    for (DuckLakeCall call : DuckLakeCall.values()) {
      CommandLine command = new DuckLakeCommand(session, call).describe();
      command.getCommandSpec().usageMessage().description(call.description());
      group.addSubcommand(call.name().toLowerCase(Locale.ROOT).replace('_', '-'), command);
    }
    return group;
  }

  /** Only a lake can be meant here, so its prefix may be left out. */
  @Override
  String target() {
    String typed = super.target().strip();
    return typed.toLowerCase(Locale.ROOT).startsWith(PREFIX) ? typed : PREFIX + typed;
  }

  @Override
  View run(Laketender tender, Maintenance maintenance, Options options) {
    DuckLake lake = maintenance.as(DuckLake.class);
    return switch (call) {
      case MERGE_ADJACENT_FILES -> RowsView.merged(lake.mergeAdjacentFiles(options));
      case REWRITE_DATA_FILES -> RowsView.rewritten(lake.rewriteDataFiles(options));
      case EXPIRE_SNAPSHOTS -> RowsView.expired(lake.expireSnapshots(options));
      case CLEANUP_OLD_FILES -> RowsView.oldFiles(lake.cleanupOldFiles(options));
      case DELETE_ORPHANED_FILES -> RowsView.orphans(lake.deleteOrphanedFiles(options));
      case FLUSH_INLINED_DATA -> RowsView.flushed(lake.flushInlinedData(options));
      case CHECKPOINT -> new CheckpointView(lake.checkpoint(options));
      case LIST_FILES -> RowsView.listed(lake.listFiles(options));
    };
  }
}
