package io.laketender.executor.internal.run;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.table.KeptOpen;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Preconditions;
import io.laketender.core.table.TableFormat;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The histories at one target, and the options that apply to them.
 *
 * @param closeStores closes the stores that were opened for this target alone
 */
public record Target(
    TableFormat format, List<ManifestStore> histories, Resources resources, Runnable closeStores)
    implements AutoCloseable {
  /** A history, with those of its tables that a run is about, in order, and the options of each. */
  public record Selection(ManifestStore history, Map<String, Options> tables) {
    static Selection of(ManifestStore history, List<String> tables, Options options) {
      Map<String, Options> alike = new LinkedHashMap<>();
      tables.forEach(table -> alike.put(table, options));
      return new Selection(history, alike);
    }

    /** The same history, with only these of the tables. */
    public Selection only(List<String> names) {
      Map<String, Options> kept = new LinkedHashMap<>();
      names.forEach(name -> kept.put(name, optionsOf(name)));
      return new Selection(history, kept);
    }

    public Options optionsOf(String table) {
      return Objects.requireNonNull(tables.get(table), table);
    }
  }

  /**
   * Checks the options, and then finds what they select, so that a mistake shows before any change.
   */
  public List<Selection> select(Options options, Failures failures, Option.Step... steps) {
    requireApplicable(format, options, steps);
    Optional<String> named = options.get(CommonOptions.TABLE);
    boolean usesFiles = !List.of(steps).contains(Option.Step.CONFIG);
    List<Selection> selected = new ArrayList<>();
    for (ManifestStore history : histories) {
      tables(history, options, usesFiles, failures)
          .filter(tables -> named.isEmpty() || !tables.isEmpty())
          .ifPresent(tables -> selected.add(Selection.of(history, tables, options)));
    }
    if (named.isPresent() && selected.isEmpty() && failures.isEmpty()) {
      throw noSuchTable(named.get());
    }
    return selected;
  }

  /** Does the work on each selection in turn, with its events placed at that history. */
  public void forEach(List<Selection> selections, Consumer<Selection> work) {
    selections.forEach(
        each -> resources.events().runAt(each.history().name(), () -> work.accept(each)));
  }

  /** Runs a call that starts by planning. */
  void plan(Runnable call) {
    try {
      histories.forEach(history -> KeptOpen.tell(history, true));
      call.run();
    } finally {
      histories.forEach(history -> KeptOpen.tell(history, false));
    }
  }

  /** The history that a task of this table belongs to. */
  ManifestStore historyOf(String table) {
    if (histories.size() == 1) {
      return histories.get(0);
    }
    return histories.stream()
        .filter(
            history ->
                new Failures(ignored -> {})
                    .attempt(table, () -> history.tables(Options.none()))
                    .orElse(List.of())
                    .contains(table))
        .findFirst()
        .orElseThrow(() -> noSuchTable(table));
  }

  public static void requireApplicable(TableFormat format, Options options, Option.Step... steps) {
    for (Option<?> option : options.keys()) {
      if (!CommonOptions.ALL.contains(option) && !format.options().contains(option)) {
        throw new InvalidOptionException(
            "%s does not apply to a %s target; leave it out".formatted(option, format.name()));
      }
      if (Collections.disjoint(option.steps(), List.of(steps))) {
        String call =
            Stream.of(steps)
                .map(step -> step.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" or "));
        throw new InvalidOptionException(
            "%s does not apply to %s; leave it out".formatted(option, call));
      }
    }
  }

  @Override
  public void close() {
    try {
      histories.forEach(ManifestStore::close);
    } finally {
      closeStores.run();
    }
  }

  private static Optional<List<String>> tables(
      ManifestStore history, Options options, boolean usesFiles, Failures failures) {
    try {
      List<String> tables = history.tables(options);
      if (usesFiles && history instanceof Preconditions preconditions) {
        preconditions.checkFilesLocatable(options);
      }
      return Optional.of(tables);
    } catch (InvalidOptionException e) {
      throw e;
    } catch (RuntimeException e) {
      failures.add(history.name(), e);
      return Optional.empty();
    }
  }

  private static InvalidOptionException noSuchTable(String table) {
    return new InvalidOptionException(
        "the target has no table '" + table + "'; inspect lists its tables");
  }
}
