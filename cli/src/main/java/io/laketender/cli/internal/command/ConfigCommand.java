package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.ConfigView;
import io.laketender.cli.internal.view.View;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Option.Step;
import io.laketender.core.option.Options;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "config", description = "Read and change the settings stored with a table or lake.")
final class ConfigCommand {
  private ConfigCommand() {}

  static CommandLine describeAll(Session session) {
    return new CommandLine(new ConfigCommand())
        .addSubcommand(new GetCommand(session).describe())
        .addSubcommand(new SetCommand(session).describe())
        .addSubcommand(new UnsetCommand(session).describe());
  }

  @Command(name = "get", description = "Show stored settings.")
  private static final class GetCommand extends TargetCommand {
    @Parameters(index = "1..*", paramLabel = "KEY", description = "A key to show. Default: all.")
    private List<String> keys = List.of();

    GetCommand(Session session) {
      super(session, Step.CONFIG);
    }

    @Override
    View run(Laketender tender, Maintenance maintenance, Options options) {
      return new ConfigView(maintenance.config(options), keys);
    }
  }

  @Command(name = "set", description = "Check and store settings, all of them or none.")
  private static final class SetCommand extends TargetCommand {
    @Parameters(
        index = "1..*",
        arity = "1..*",
        paramLabel = "KEY=VALUE",
        description = "A setting to store.")
    private List<String> pairs = List.of();

    SetCommand(Session session) {
      super(session, Step.CONFIG);
    }

    @Override
    View run(Laketender tender, Maintenance maintenance, Options options) {
      Map<String, String> values = new LinkedHashMap<>();
      for (String pair : pairs) {
        String[] keyAndValue = pair.split("=", 2);
        if (keyAndValue.length < 2 || keyAndValue[0].isBlank()) {
          throw new InvalidOptionException(
              "'" + pair + "' is not a setting; write KEY=VALUE, in quotes if it has spaces");
        }
        values.put(keyAndValue[0].strip(), keyAndValue[1].strip());
      }
      return new ConfigView(maintenance.updateConfig(values, Set.of(), options), List.of());
    }
  }

  @Command(name = "unset", description = "Remove stored settings, so that their defaults apply.")
  private static final class UnsetCommand extends TargetCommand {
    @Parameters(
        index = "1..*",
        arity = "1..*",
        paramLabel = "KEY",
        description = "A key to remove.")
    private List<String> keys = List.of();

    UnsetCommand(Session session) {
      super(session, Step.CONFIG);
    }

    @Override
    View run(Laketender tender, Maintenance maintenance, Options options) {
      return new ConfigView(
          maintenance.updateConfig(Map.of(), Set.copyOf(keys), options), List.of());
    }
  }
}
