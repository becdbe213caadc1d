package io.laketender.executor.internal.fleet;

import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.policy.Shard;
import io.laketender.core.table.Configurable;
import io.laketender.core.table.ManifestStore;
import io.laketender.executor.internal.event.Events;
import io.laketender.executor.internal.policy.TargetRules;
import io.laketender.executor.internal.run.Target;
import io.laketender.executor.internal.runtime.Failures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One history of a fleet, with the options that the policy gives it and each of its tables.
 *
 * @param options those of the history as a whole, and so of its cleanup
 * @param cleans whether its cleanup falls to this shard
 * @param failures those of its target
 */
record Member(
    Target target, Target.Selection selection, Options options, boolean cleans, Failures failures) {
  static Optional<Member> of(
      Target target, Target.Selection found, TargetRules rules, Shard shard, Failures failures) {
    ManifestStore history = found.history();
    List<String> all = List.copyOf(found.tables().keySet());
    List<String> tables =
        all.stream()
            .filter(table -> !rules.excludes(table))
            .filter(
                table -> shard.holds(rules.sharesHistory() ? idOf(history, table) : history.name()))
            .toList();
    boolean cleans = rules.sharesHistory() ? shard.holds(history.name()) : !tables.isEmpty();
    if (tables.isEmpty() && !cleans) {
      return Optional.empty();
    }
    Options scope =
        rules.sharesHistory()
            ? rules.ofHistory(all, Set.of())
            : rules.ofTable(tables.get(0), Set.of());
    Map<String, Set<Option<?>>> stored =
        rules.hasStorableDefaults() && history instanceof Configurable config
            ? config.storedOptions(scope)
            : Map.of();
    Map<String, Options> options = new LinkedHashMap<>();
    tables.forEach(
        table -> options.put(table, rules.ofTable(table, stored.getOrDefault(table, Set.of()))));
    Target.Selection selection = new Target.Selection(history, options);
    Options whole =
        rules.sharesHistory()
            ? rules.ofHistory(all, stored.getOrDefault(history.name(), Set.of()))
            : selection.optionsOf(tables.get(0));
    return Optional.of(new Member(target, selection, whole, cleans, failures));
  }

  static String idOf(ManifestStore history, String table) {
    return history.name() + "#" + table;
  }

  ManifestStore history() {
    return selection.history();
  }

  List<String> tables() {
    return List.copyOf(selection.tables().keySet());
  }

  Events events() {
    return target.resources().events();
  }
}
