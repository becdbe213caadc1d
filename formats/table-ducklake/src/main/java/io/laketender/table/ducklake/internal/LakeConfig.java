package io.laketender.table.ducklake.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.ConfigReport;
import io.laketender.core.table.Configurable;
import io.laketender.core.table.OwnKeys;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.RetiredTable;
import io.laketender.table.ducklake.internal.catalog.Scope;
import io.laketender.table.ducklake.internal.catalog.Settings;
import io.laketender.table.ducklake.internal.catalog.SkippedStatistics;
import io.laketender.table.ducklake.internal.catalog.StoredOptions;
import io.laketender.table.ducklake.internal.catalog.TableChoice;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import io.laketender.table.ducklake.internal.snapshot.TableOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads and changes a lake's options. As in DuckDB, a change adds no snapshot. */
record LakeConfig(Lake lake, Options options) {
  private static final Set<String> FACTS =
      Set.of("version", "created_by", "data_path", "encrypted");

  /** For the lake, all that is stored; for a schema or table, the values that hold there. */
  List<ConfigReport.Entry> entries() {
    return lake.read(
        options,
        session -> {
          Map<Scope, String> names = scopeNames(session.sql());
          boolean whole = TableChoice.isWholeLake(options);
          Set<String> seen = new HashSet<>();
          List<ConfigReport.Entry> entries = new ArrayList<>();
          for (Scope scope : whole ? List.copyOf(names.keySet()) : scopes(session.sql())) {
            session
                .settings()
                .storedAt(scope)
                .forEach(
                    (key, value) -> {
                      if (!key.startsWith(RetiredTable.KEY_PREFIX) && (seen.add(key) || whole)) {
                        entries.add(
                            new ConfigReport.Entry(requireNonNull(names.get(scope)), key, value));
                      }
                    });
          }
          return entries;
        });
  }

  /** See {@link Configurable#storedOptions}. */
  Map<String, Set<Option<?>>> storedOptions() {
    return lake.read(
        options,
        session -> {
          Map<String, Set<Option<?>>> stored = new HashMap<>();
          stored.put(lake.name(), session.settings().storedOptions(List.of(Scope.LAKE)));
          for (LakeTable table : LakeTable.current(session.sql())) {
            stored.put(table.name().toString(), session.settings().storedOptions(table.scopes()));
          }
          return stored;
        });
  }

  void update(Map<String, String> set, Set<String> unset) {
    Map<String, String> values = new TreeMap<>();
    set.forEach(
        (key, text) -> {
          Option<?> option = settable(key);
          values.put(option.name(), spelling(option, text));
        });
    List<String> replaced =
        Stream.concat(values.keySet().stream(), unset.stream().map(LakeConfig::removable)).toList();
    lake.change(
        options,
        sql -> {
          Scope scope = scopes(sql).get(0);
          for (String key : replaced) {
            sql.execute(
                "DELETE FROM {metadata} WHERE key = ? AND coalesce(scope, '') = ? AND"
                    + " coalesce(scope_id, -1) = ?",
                key,
                requireNonNullElse(scope.kind(), ""),
                requireNonNullElse(scope.id(), -1L));
          }
          values.forEach(
              (key, value) ->
                  sql.insert(
                      "{metadata} (key, value, scope, scope_id)",
                      key,
                      stored(sql, key, value),
                      scope.kind(),
                      scope.id()));
          if (values.containsKey(OwnKeys.SORT_BY.name())
              || values.containsKey(OwnKeys.CLUSTER_BY.name())) {
            LakeTable table = TableChoice.named(LakeTable.current(sql), options);
            Settings.load(sql, lake.name())
                .order(table)
                .ifPresent(order -> TableOrder.requirePossible(sql, table, order));
          }
        });
  }

  private String stored(Sql sql, String key, String value) {
    return key.equals(StoredOptions.SKIP_STATS_COLUMNS.name())
        ? SkippedStatistics.idsOf(sql, TableChoice.named(LakeTable.current(sql), options), value)
        : value;
  }

  /** From narrow to wide. */
  private List<Scope> scopes(Sql sql) {
    if (options.get(CommonOptions.TABLE).isPresent()) {
      return TableChoice.of(sql, options).get(0).scopes();
    }
    return options
        .get(DuckLakeOptions.SCHEMA)
        .map(schema -> List.of(Scope.schema(TableChoice.schemaId(sql, schema)), Scope.LAKE))
        .orElse(List.of(Scope.LAKE));
  }

  private static Map<Scope, String> scopeNames(Sql sql) {
    Map<Scope, String> names = new LinkedHashMap<>();
    names.put(Scope.LAKE, "lake");
    TableChoice.schemas(sql)
        .forEach(schema -> names.put(Scope.schema(schema.id()), "schema " + schema.name()));
    TableChoice.of(sql, Options.none())
        .forEach(table -> names.put(Scope.table(table.id()), "table " + table.name()));
    return names;
  }

  private Option<?> settable(String key) {
    Option<?> option = known(key);
    if (StoredOptions.LAKE_WIDE.contains(option) && !TableChoice.isWholeLake(options)) {
      throw new InvalidOptionException(
          key + " is read for the whole lake alone; set it without a schema or table");
    }
    return option;
  }

  /** A key of ours that is unknown stops maintenance, so it must be possible to remove it. */
  private static String removable(String key) {
    boolean stray =
        OwnKeys.objectionTo(key, StoredOptions.names()).isPresent()
            && !key.startsWith(RetiredTable.KEY_PREFIX);
    return stray ? key : known(key).name();
  }

  private static Option<?> known(String key) {
    String name = key.strip().toLowerCase(Locale.ROOT).replace('-', '_');
    Optional<String> objection = OwnKeys.objectionTo(name, StoredOptions.names());
    if (objection.isPresent()) {
      throw new InvalidOptionException(objection.get());
    }
    if (FACTS.contains(name)) {
      throw new InvalidOptionException(
          key + " describes the lake and is no option; it cannot be changed");
    }
    return StoredOptions.ALL.stream()
        .filter(option -> option.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    "DuckLake has no option '"
                        + key
                        + "'; its options are "
                        + StoredOptions.ALL.stream()
                            .map(Option::name)
                            .sorted()
                            .collect(joining(", "))));
  }

  private static <T> String spelling(Option<T> option, String text) {
    return option.type().format(option.parse(option.name(), text));
  }
}
