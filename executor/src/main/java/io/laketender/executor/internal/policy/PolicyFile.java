package io.laketender.executor.internal.policy;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.policy.Policy;
import io.laketender.core.policy.ScheduleOptions;
import io.laketender.core.storage.Location;
import io.laketender.core.table.SharedHistory;
import io.laketender.core.table.TableFormat;
import io.laketender.executor.internal.run.Formats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a {@link Policy} from YAML. Every refusal names the line. */
public record PolicyFile(Path file, Formats formats, Map<String, String> environment) {
  private static final List<String> TARGET_KEYS =
      List.of("location", "exclude", "storage", "tables");

  /** Reads the file, and the variables and secret files that it names, as they are now. */
  public Policy read() {
    YamlValue root = YamlValue.read(file);
    Options defaults = Options.none();
    List<Policy.Target> targets = List.of();
    for (YamlValue entry : root.entries()) {
      switch (entry.key()) {
        case "defaults" -> defaults = options(entry.entries(), Level.DEFAULTS, formats.all());
        case "targets" -> targets = entry.items().stream().map(this::target).toList();
        default -> throw entry.unknownAmong(List.of("defaults", "targets"));
      }
    }
    if (targets.isEmpty()) {
      throw root.refusal(
          "the policy has no targets; list them under targets, each with a location");
    }
    return new Policy(defaults, targets);
  }

  @Override
  public String toString() {
    return file.toString();
  }

  private Policy.Target target(YamlValue value) {
    if (!value.isMap()) {
      return Policy.Target.at(value.text());
    }
    Map<String, YamlValue> parts = new HashMap<>();
    List<YamlValue> own = new ArrayList<>();
    for (YamlValue entry : value.entries()) {
      if (TARGET_KEYS.contains(entry.key())) {
        parts.put(entry.key(), entry);
      } else {
        optionOf(entry, Level.TARGET, formats.all());
        own.add(entry);
      }
    }
    String location =
        secret(
            part(parts, "location")
                .findAny()
                .orElseThrow(() -> value.refusal("a target needs a location")));
    List<TableFormat> format = List.of(formats.of(location));
    return new Policy.Target(
        location,
        options(own, Level.TARGET, format),
        part(parts, "exclude")
            .flatMap(globs -> globs.items().stream())
            .map(YamlValue::text)
            .toList(),
        part(parts, "storage")
            .flatMap(storage -> storage.entries().stream())
            .collect(Collectors.toMap(YamlValue::key, this::secret)),
        part(parts, "tables")
            .flatMap(tables -> tables.entries().stream())
            .map(rule -> new Policy.Rule(rule.key(), options(rule.entries(), Level.TABLE, format)))
            .toList());
  }

  private static Stream<YamlValue> part(Map<String, YamlValue> parts, String key) {
    return Stream.ofNullable(parts.get(key));
  }

  /** The {@code readers} are the formats that these options are for. */
  private Options options(List<YamlValue> entries, Level level, List<TableFormat> readers) {
    Options options = Options.none();
    for (YamlValue entry : entries) {
      Option<?> option = optionOf(entry, level, readers);
      if (options.keys().contains(option)) {
        throw entry.refusal(option + " is given twice");
      }
      String text = optionText(entry);
      try {
        options = options.withText(option, text);
      } catch (InvalidOptionException e) {
        throw entry.refusal(String.valueOf(e.getMessage()));
      }
    }
    return options;
  }

  /** A key may also be spelt as its flag is. */
  private Option<?> optionOf(YamlValue entry, Level level, List<TableFormat> readers) {
    String name = entry.key().replace('-', '_').replace("cleanup_older_than", "older_than");
    List<Option<?>> known = new ArrayList<>(CommonOptions.ALL);
    known.addAll(ScheduleOptions.ALL);
    Stream.concat(readers.stream(), formats.all().stream())
        .forEach(format -> known.addAll(format.options()));
    Option<?> option =
        known.stream()
            .filter(candidate -> candidate.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    entry.unknownAmong(
                        Stream.concat(
                                known.stream().filter(Level::appliesToOptimize).map(Option::name),
                                level == Level.TARGET ? TARGET_KEYS.stream() : Stream.empty())
                            .toList()));
    Optional<String> objection = level.objectionTo(option, readers.get(0) instanceof SharedHistory);
    if (objection.isPresent()) {
      throw entry.refusal(objection.get());
    }
    return option;
  }

  /** A list or a map stands for what a flag takes with commas. */
  private static String optionText(YamlValue value) {
    if (value.isMap()) {
      return value.entries().stream()
          .map(pair -> pair.key() + "=" + pair.text())
          .collect(Collectors.joining(","));
    }
    return value.isList()
        ? value.items().stream().map(YamlValue::text).collect(Collectors.joining(","))
        : value.text();
  }

  /** Text that stands in the file, or in the variable or the file that it names. */
  private String secret(YamlValue value) {
    if (!value.isMap()) {
      if (value.text().matches("\\$\\{\\w+}")) {
        throw value.refusal("variables are not expanded; name one as {env: NAME}");
      }
      return value.text();
    }
    if (value.entries().size() != 1) {
      throw value.refusal(value.key() + " takes a value, {env: NAME} or {file: PATH}");
    }
    YamlValue source = value.entries().get(0);
    return switch (source.key()) {
      case "env" ->
          Optional.ofNullable(environment.get(source.text()))
              .filter(text -> !text.isEmpty())
              .orElseThrow(() -> source.refusal("the variable " + source.text() + " is not set"));
      case "file" -> contentsOf(source);
      default -> throw source.unknownAmong(List.of("env", "file"));
    };
  }

  private String contentsOf(YamlValue source) {
    Path secret = Location.localPath(source.text());
    try {
      return Files.readString(secret).strip();
    } catch (IOException e) {
      throw source.refusal(
          "%s cannot be read (%s)".formatted(secret, e.getClass().getSimpleName()));
    }
  }
}
