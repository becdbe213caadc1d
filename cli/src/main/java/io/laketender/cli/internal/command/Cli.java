package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.console.Console;
import io.laketender.core.storage.Location;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The tree of commands. */
@Command(
    name = "laketender",
    description = "Keeps Lance datasets and DuckLake lakes healthy, in place.",
    versionProvider = Cli.Version.class,
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    abbreviateSynopsis = true,
    sortOptions = false,
    usageHelpWidth = 100,
    usageHelpAutoWidth = true)
public final class Cli {
  private static final int HELP_FLAG_WIDTH = 28;

  private final Console console;
  private final Consumer<Laketender.Builder> setUp;

  public Cli(Console console) {
    this(console, builder -> {});
  }

  /** Commands whose library passes through {@code setUp} before it is built. */
  public Cli(Console console, Consumer<Laketender.Builder> setUp) {
    this.console = console;
    this.setUp = setUp;
  }

  /** Runs one command line and returns its {@link ExitCode}. */
  public int run(String... arguments) {
    if (arguments.length > 0 && arguments[0].equals("help")) {
      return run(
          Stream.concat(
                  Stream.of(arguments).skip(1).takeWhile(word -> !word.startsWith("-")),
                  Stream.of("--help"))
              .toArray(String[]::new));
    }
    if (arguments.length == 0) {
      commandLine().usage(console.err());
      return ExitCode.BAD_USAGE;
    }
    return commandLine(arguments[0]).execute(arguments);
  }

  /** Every command with all its flags. */
  public CommandLine commandLine() {
    return commandLine("");
  }

  /** Describing a command to picocli is slow, so only the one that is named is, if any is. */
  private CommandLine commandLine(String named) {
    CommandLine root = new CommandLine(this);
    Map<String, Supplier<CommandLine>> commands = commands(new Session(console, setUp));
    commands.forEach(
        (name, command) -> {
          if (name.equals(named) || !commands.containsKey(named)) {
            root.addSubcommand(name, command.get());
          }
        });
    return root.setOut(console.out())
        .setErr(console.err())
        .registerConverter(Path.class, Location::localPath)
        .setExpandAtFiles(false)
        .setUsageHelpLongOptionsMaxWidth(HELP_FLAG_WIDTH)
        .setParameterExceptionHandler(this::badUsage);
  }

  private static Map<String, Supplier<CommandLine>> commands(Session session) {
    Map<String, Supplier<CommandLine>> commands = new LinkedHashMap<>();
    commands.put("inspect", () -> new InspectCommand(session).describe());
    commands.put("optimize", () -> new OptimizeCommand(session).describe());
    commands.put("compact", () -> new CompactCommand(session).describe());
    commands.put("index", () -> new IndexCommand(session).describe());
    commands.put("cleanup", () -> new CleanupCommand(session).describe());
    commands.put("purge", () -> new PurgeCommand(session).describe());
    commands.put("verify", () -> new VerifyCommand(session).describe());
    commands.put("history", () -> new HistoryCommand(session).describe());
    commands.put("restore", () -> new RestoreCommand(session).describe());
    commands.put("backup", () -> new BackupCommand(session).describe());
    commands.put("repair", () -> new RepairCommand(session).describe());
    commands.put("config", () -> ConfigCommand.describeAll(session));
    commands.put("watch", () -> new WatchCommand(session).describe());
    commands.put("plan", () -> new PlanCommand(session).describe());
    commands.put("execute", () -> new ExecuteCommand(session).describe());
    commands.put("commit", () -> new CommitCommand(session).describe());
    commands.put("ducklake", () -> DuckLakeCommand.describeAll(session));
    commands.put("demo", () -> new DemoCommand(session).describe());
    commands.put("completion", () -> new CommandLine(new CompletionCommand(session.console())));
    return commands;
  }

  private int badUsage(ParameterException problem, String[] arguments) {
    console.error(UsageErrors.explain(problem, List.of(arguments)));
    return ExitCode.BAD_USAGE;
  }

  /** The version in the jar's manifest. */
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Cli.class.getPackage().getImplementationVersion();
      return new String[] {"laketender " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
  }
}
