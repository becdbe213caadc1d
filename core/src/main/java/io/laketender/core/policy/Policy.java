package io.laketender.core.policy;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The targets of a fleet, and the options for each of their tables. From the weakest to the
 * strongest, a table has the {@code defaults}, its stored config, its target's options, the rules
 * that match it, and the options of the call. Only {@link CommonOptions#MIN_RETENTION} differs: the
 * longest of all holds. Each format takes the options that it knows.
 *
 * @param defaults options of {@code optimize}, and {@link ScheduleOptions}
 */
public record Policy(Options defaults, List<Target> targets) {
  public Policy {
    targets = List.copyOf(targets);
  }

  /** These targets, with no rule of their own. */
  public static Policy of(List<String> locations) {
    return new Policy(Options.none(), locations.stream().map(Target::at).toList());
  }

  /**
   * A dataset, a folder of them, or a lake. In a glob, {@code *} stands for any text and {@code ?}
   * for one character.
   *
   * @param exclude globs for the tables to leave alone
   * @param storage options for this target's stores alone
   * @param tables where several match a table, a later one beats an earlier, option by option
   */
  public record Target(
      String location,
      Options options,
      List<String> exclude,
      Map<String, String> storage,
      List<Rule> tables) {
    public Target {
      exclude = List.copyOf(exclude);
      storage = Map.copyOf(storage);
      tables = List.copyOf(tables);
    }

    public static Target at(String location) {
      return new Target(location, Options.none(), List.of(), Map.of(), List.of());
    }

    public Target withOptions(Options own) {
      return new Target(location, own, exclude, storage, tables);
    }

    public Target excluding(String... globs) {
      return new Target(
          location,
          options,
          Stream.concat(exclude.stream(), Stream.of(globs)).toList(),
          storage,
          tables);
    }

    public Target withStorage(Map<String, String> own) {
      return new Target(location, options, exclude, own, tables);
    }

    /** This target with one more rule, which beats those before it. */
    public Target withRule(String glob, Options own) {
      return new Target(
          location,
          options,
          exclude,
          storage,
          Stream.concat(tables.stream(), Stream.of(new Rule(glob, own))).toList());
    }

    /** Leaves out the location and the storage options, which may hold secrets. */
    @Override
    public String toString() {
      return "Target[options=%s, exclude=%s, tables=%s]".formatted(options, exclude, tables);
    }
  }

  /** Options for the tables whose names match a glob. */
  public record Rule(String glob, Options options) {}
}
