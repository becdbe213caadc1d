package io.laketender.cli.internal.command;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.option.ValueType;
import io.laketender.core.table.TableFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.TypeConversionException;

/** The library's options as flags: {@code max_source_rows} is {@code --max-source-rows}. */
final class OptionFlags {
  private static final List<Option.Step> EVERY_STEP =
      List.of(Option.Step.COMPACT, Option.Step.CLEANUP, Option.Step.VERIFY);

  /** Keys and the argument after them, with a zero byte between. */
  private static final Pattern MORE_OF_AN_ORDER =
      Pattern.compile("(?is).*(,\0[^-].*|\0(asc|desc|nulls)(,.*)?| nulls\0(first|last)(,.*)?)");

  private final List<TableFormat> formats;
  private final List<Option<?>> common = new ArrayList<>(CommonOptions.ALL);
  private final Map<Option<?>, OptionSpec> flags = new LinkedHashMap<>();

  private OptionFlags(List<TableFormat> formats, Predicate<Option<?>> wanted) {
    this.formats = formats;
    Stream.concat(
            CommonOptions.ALL.stream(),
            formats.stream().flatMap(format -> format.options().stream()))
        .filter(wanted)
        .distinct()
        .forEach(option -> flags.put(option, flag(option)));
  }

  /** Exactly these options, whatever the format. */
  static OptionFlags of(List<Option<?>> options) {
    return new OptionFlags(List.of(), option -> false).beside(options);
  }

  static OptionFlags ofSteps(List<TableFormat> formats, List<Option.Step> steps) {
    return new OptionFlags(formats, option -> !Collections.disjoint(option.steps(), steps));
  }

  /** The named options, and those that say where a table is, which every step reads. */
  static OptionFlags ofScopeAnd(List<TableFormat> formats, String... names) {
    return new OptionFlags(
        formats,
        option -> option.steps().containsAll(EVERY_STEP) || List.of(names).contains(option.name()));
  }

  /** Adds options that belong to a command and not to a format. */
  OptionFlags beside(List<Option<?>> options) {
    options.forEach(option -> flags.put(option, flag(option)));
    common.addAll(options);
    return this;
  }

  /** Leaves out options that would mean nothing to one command. */
  OptionFlags without(Option<?>... options) {
    Stream.of(options).forEach(flags::remove);
    return this;
  }

  OptionFlags alsoNamed(Option<?> option, String name) {
    flags.computeIfPresent(
        option, (key, flag) -> flag.toBuilder().names(name, flagName(option)).build());
    return this;
  }

  OptionFlags describedAs(Option<?> option, String description) {
    flags.computeIfPresent(
        option, (key, flag) -> flag.toBuilder().description(description).build());
    return this;
  }

  void addTo(CommandSpec command) {
    flags.values().forEach(command::addOption);
  }

  /** The flags that were given, as the format of {@code target} reads them. */
  Options valuesFor(String target) {
    return valuesFor(formats.stream().filter(it -> it.accepts(target)).findFirst());
  }

  /** The flags that were given, for targets of any format. */
  Options values() {
    return valuesFor(Optional.empty());
  }

  private Options valuesFor(Optional<TableFormat> format) {
    Options options = Options.none();
    for (Map.Entry<Option<?>, OptionSpec> flag : flags.entrySet()) {
      Optional<String> text = givenText(flag.getValue());
      if (text.isPresent()) {
        Option<?> option =
            format.isEmpty() ? flag.getKey() : ownOption(format.get(), flag.getKey());
        options = with(options, option, flagName(option), text.get());
      }
    }
    return options;
  }

  /** Two formats may give one name different types. */
  private Option<?> ownOption(TableFormat format, Option<?> option) {
    return Stream.concat(common.stream(), format.options().stream())
        .filter(option::equals)
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    "%s does not apply to a %s target; leave it out"
                        .formatted(flagName(option), format.name())));
  }

  private static <T> Options with(Options options, Option<T> option, String flag, String text) {
    return options.with(option, option.parse(flag, text));
  }

  /** A flag that takes a list may also be repeated. */
  private static Optional<String> givenText(OptionSpec flag) {
    if (flag.originalStringValues().isEmpty()) {
      return Optional.empty();
    }
    Object value = flag.getValue();
    return Optional.of(
        value instanceof List ? String.join(",", flag.originalStringValues()) : value.toString());
  }

  private OptionSpec flag(Option<?> option) {
    // Picocli reads a description as a format string.
    OptionSpec.Builder flag =
        OptionSpec.builder(flagName(option)).description(describe(option).replace("%", "%%"));
    String label = option.type().label();
    if (label.equals(ValueType.BOOLEAN.label())) {
      return flag.type(boolean.class).converters(OptionFlags::parseSwitch).build();
    }
    if (option.equals(CommonOptions.SORT_BY)) {
      flag.preprocessor((arguments, command, self, info) -> joinDirections(arguments));
    }
    boolean list = label.contains(",") || label.contains("=");
    return (list ? flag.type(List.class).auxiliaryTypes(String.class) : flag.type(String.class))
        .paramLabel(label)
        .build();
  }

  /** Takes {@code --sort-by a,b desc} without quotes, where the shell has split it. */
  @SuppressWarnings("JdkObsolete") // Picocli hands over a Stack.
  private static boolean joinDirections(Stack<String> arguments) {
    while (arguments.size() > 1) {
      String keys = arguments.pop();
      String next = arguments.peek();
      if (!MORE_OF_AN_ORDER.matcher(keys + "\0" + next).matches()) {
        arguments.push(keys);
        break;
      }
      arguments.push(keys + " " + arguments.pop());
    }
    return false;
  }

  private static boolean parseSwitch(String text) {
    try {
      return ValueType.BOOLEAN.parse(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  private String describe(Option<?> option) {
    List<String> meanings = new ArrayList<>();
    for (TableFormat format : formats) {
      format.options().stream()
          .filter(option::equals)
          .forEach(own -> meanings.add("[" + format.name() + "] " + own.description()));
    }
    return meanings.isEmpty() ? option.description() : String.join(" ", meanings);
  }

  private static String flagName(Option<?> option) {
    return "--" + option.name().replace('_', '-');
  }
}
