package io.laketender.executor.internal.policy;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.option.RowOrder;
import io.laketender.core.policy.Policy;
import io.laketender.core.policy.ScheduleOptions;
import io.laketender.core.table.SharedHistory;
import io.laketender.core.table.TableFormat;
import io.laketender.executor.internal.run.Formats;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The options that a policy and a call give the tables of one target. See {@link Policy}. */
public final class TargetRules {
  private final Policy.Target target;
  private final TableFormat format;
  private final Options call;
  private final Options defaults;
  private final Options own;
  private final List<Pattern> exclusions;
  private final List<Rule> rules;

  private record Rule(Pattern glob, Options options) {}

  private TargetRules(Policy policy, Policy.Target target, TableFormat format, Options call) {
    this.target = target;
    this.format = format;
    this.call = known(call, Level.CALL);
    this.defaults = known(policy.defaults(), Level.DEFAULTS);
    this.own = known(target.options(), Level.TARGET);
    this.exclusions = target.exclude().stream().map(this::compile).toList();
    this.rules =
        target.tables().stream()
            .map(rule -> new Rule(compile(rule.glob()), known(rule.options(), Level.TABLE)))
            .toList();
  }

  /**
   * Those of each target in turn. Does no I/O.
   *
   * @throws InvalidOptionException if an option is out of place
   */
  public static List<TargetRules> of(Policy policy, Options call, Formats formats) {
    List<TargetRules> all =
        policy.targets().stream()
            .map(target -> new TargetRules(policy, target, formats.of(target.location()), call))
            .toList();
    for (Option<?> option : call.keys()) {
      if (!all.isEmpty() && all.stream().noneMatch(rules -> rules.call.keys().contains(option))) {
        throw new InvalidOptionException(
            "%s does not apply to a %s target; leave it out"
                .formatted(option, all.get(0).format.name()));
      }
    }
    return all;
  }

  public Policy.Target target() {
    return target;
  }

  /** Whether the tables have one history between them, and so one cleanup. */
  public boolean sharesHistory() {
    return format instanceof SharedHistory;
  }

  /** Whether a table's stored config could beat any default. */
  public boolean hasStorableDefaults() {
    return defaults.keys().stream()
        .anyMatch(
            option ->
                !ScheduleOptions.ALL.contains(option) && !option.equals(CommonOptions.STRATEGY));
  }

  public boolean excludes(String table) {
    return exclusions.stream().anyMatch(glob -> matches(glob, table));
  }

  /** The options of one table, whose config has values for the {@code stored} ones. */
  public Options ofTable(String table, Set<Option<?>> stored) {
    return layered(rulesFor(table), stored);
  }

  /** The options of a history that these tables share: their rules only raise its minimum. */
  public Options ofHistory(List<String> tables, Set<Option<?>> stored) {
    return layered(
        tables.stream()
            .flatMap(table -> rulesFor(table).stream())
            .map(rule -> rule.only(CommonOptions.MIN_RETENTION::equals))
            .distinct()
            .toList(),
        stored);
  }

  /** Those of the options that tell one history at a location from another. */
  public static Options scopeOf(Options options) {
    return options.only(Level::locates);
  }

  private List<Options> rulesFor(String table) {
    return rules.stream().filter(rule -> matches(rule.glob(), table)).map(Rule::options).toList();
  }

  private Options layered(List<Options> matching, Set<Option<?>> stored) {
    List<Options> layers =
        new ArrayList<>(List.of(defaults.only(option -> !stored.contains(option)), own));
    layers.addAll(matching);
    layers.add(call);
    Options options = layers.stream().reduce(Options.none(), TargetRules::beaten);
    return layers.stream()
        .flatMap(layer -> layer.get(CommonOptions.MIN_RETENTION).stream())
        .max(Comparator.naturalOrder())
        .map(floor -> options.with(CommonOptions.MIN_RETENTION, floor))
        .orElse(options);
  }

  /**
   * Those that the format knows, as it reads them: two formats may give one name different types.
   */
  private Options known(Options options, Level level) {

    for (Option<?> option : options.keys()) {
      Optional<String> objection = level.objectionTo(option, sharesHistory());
      if (objection.isPresent()) {
        throw new InvalidOptionException(objection.get());
      }
    }
    Map<String, String> values = options.asText();
    Options known =
        options.only(
            option -> CommonOptions.ALL.contains(option) || ScheduleOptions.ALL.contains(option));
    for (Option<?> option : format.options()) {
      String text = values.get(option.name());
      known = text == null ? known : known.withText(option, text);
    }
    return known;
  }

  /** Rows have one order, whichever of its two options gives it. */
  private static Options beaten(Options weaker, Options stronger) {
    return stronger.over(
        RowOrder.in(stronger).isPresent()
            ? weaker.without(CommonOptions.SORT_BY).without(CommonOptions.CLUSTER_BY)
            : weaker);
  }

  private boolean matches(Pattern glob, String table) {
    return glob.matcher(table).matches()
        || (format instanceof SharedHistory shared
            && glob.matcher(shared.bareName(table)).matches());
  }

  /** A lake's names ignore case, as in SQL. */
  private Pattern compile(String glob) {
    String expression =
        glob.codePoints()
            .mapToObj(
                letter ->
                    switch (letter) {
                      case '*' -> ".*";
                      case '?' -> ".";
                      default -> Pattern.quote(Character.toString(letter));
                    })
            .collect(Collectors.joining());
    return Pattern.compile(
        expression, Pattern.DOTALL | (sharesHistory() ? Pattern.CASE_INSENSITIVE : 0));
  }
}
