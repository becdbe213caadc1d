package io.laketender.docs;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Every flag of the command line, as the Markdown tables that the manual should hold. */
final class FlagTables {
  private static final String LANCE = "[lance] ";
  private static final String DUCKLAKE = "[ducklake] ";
  private static final String DUCKLAKE_CALL = "ducklake ";

  private final Map<String, Flag> flags = new LinkedHashMap<>();
  private final List<String> commands = new ArrayList<>();

  private record Flag(String usage, String description, List<String> commands) {}

  FlagTables(CommandLine root) {
    leaves(root).forEach(this::add);
  }

  /** The commands that can be run, without those that only group others. */
  static Stream<CommandLine> leaves(CommandLine command) {
    return command.getSubcommands().isEmpty()
        ? Stream.of(command)
        : command.getSubcommands().values().stream().flatMap(FlagTables::leaves);
  }

  static String nameOf(CommandLine command) {
    return command.getCommandSpec().qualifiedName().substring("laketender ".length());
  }

  String markdown() {
    return table("Both formats", "") + table("Lance", LANCE) + table("DuckLake", DUCKLAKE);
  }

  private void add(CommandLine command) {
    String name = nameOf(command);
    if (command.getCommandSpec().findOption("--json") != null) {
      commands.add(name);
    }
    for (OptionSpec option : command.getCommandSpec().options()) {
      if (!option.usageHelp() && !option.versionHelp()) {
        String description = String.join(" ", option.description());
        String tag = name.startsWith(DUCKLAKE_CALL) ? DUCKLAKE : "";
        String key = option.names()[option.names().length - 1];
        flags
            .computeIfAbsent(
                key, first -> new Flag(usage(option), tag + description, new ArrayList<>()))
            .commands()
            .add(name);
      }
    }
  }

  private static String usage(OptionSpec option) {
    String value = option.typeInfo().isBoolean() ? "" : " " + option.paramLabel();
    return Arrays.stream(option.names()).collect(joining("`, `", "`", value + "`"));
  }

  private String table(String title, String tag) {
    return flags.values().stream()
        .filter(flag -> tagOf(flag).equals(tag))
        .map(
            flag ->
                Stream.of(flag.usage(), flag.description().substring(tag.length()), users(flag))
                    .map(cell -> cell.replace("|", "\\|"))
                    .collect(joining(" | ", "| ", " |\n")))
        .collect(
            joining(
                "", "\n### " + title + "\n\n| Flag | Meaning | Commands |\n|---|---|---|\n", ""));
  }

  private static String tagOf(Flag flag) {
    List<String> tags = Stream.of(LANCE, DUCKLAKE).filter(flag.description()::contains).toList();
    return tags.size() == 1 ? tags.get(0) : "";
  }

  private String users(Flag flag) {
    List<String> others = commands.stream().filter(it -> !flag.commands().contains(it)).toList();
    if (others.isEmpty()) {
      return "all";
    }
    return others.size() < flag.commands().size()
        ? "all but " + names(others)
        : names(flag.commands());
  }

  private static String names(List<String> commands) {
    return commands.stream()
        .map(name -> name.replace(DUCKLAKE_CALL, "").replaceFirst(" .*", ""))
        .distinct()
        .collect(joining(", "));
  }
}
