package io.laketender.table.ducklake.internal.catalog;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.Option;
import io.laketender.core.option.RowOrder;
import io.laketender.core.table.OwnKeys;
import io.laketender.table.ducklake.internal.jdbc.Row;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The catalog's metadata table: its format version, data path and options. */
public final class Settings {
  private record Key(Scope scope, String name) {}

  private final String lake;
  private final Map<Key, String> values = new HashMap<>();

  private Settings(String lake) {
    this.lake = lake;
  }

  public static Settings load(Sql sql, String lake) {
    Settings settings = new Settings(lake);
    sql.query("SELECT * FROM {metadata}", row -> Map.entry(key(row), row.text("value")))
        .forEach(stored -> settings.values.put(stored.getKey(), stored.getValue()));
    settings.version();
    return settings;
  }

  /** Throws if it is not supported. */
  public CatalogVersion version() {
    String version = text("version", List.of(Scope.LAKE)).orElse("");
    return CatalogVersion.of(version)
        .orElseThrow(
            () ->
                new UnsupportedTableException(
                    "%s has catalog version '%s', and only 0.4, 1.0 and 1.1 are supported; %s"
                        .formatted(
                            lake,
                            version,
                            version.startsWith("0.")
                                ? "migrate it by attaching it in DuckDB with AUTOMATIC_MIGRATION"
                                : "use a Laketender release that knows it")));
  }

  /** The oldest catalogs have no scope columns. */
  private static Key key(Row row) throws SQLException {
    return new Key(
        row.has("scope")
            ? new Scope(row.optionalText("scope"), row.optionalNumber("scope_id"))
            : Scope.LAKE,
        row.text("key"));
  }

  public String dataPath() {
    return text("data_path", List.of(Scope.LAKE))
        .orElseThrow(
            () ->
                new LaketenderException(lake + " stores no data path; give one with --data-path"));
  }

  public boolean isEncrypted() {
    return text("encrypted", List.of(Scope.LAKE))
        .filter(value -> !value.equalsIgnoreCase("false"))
        .isPresent();
  }

  public <T> Optional<T> get(Option<T> option) {
    return get(option, List.of(Scope.LAKE));
  }

  /** The table's value, else its schema's, else the lake's. */
  public <T> Optional<T> get(Option<T> option, LakeTable table) {
    return get(option, table.scopes());
  }

  /** Whether Laketender's own pause is set. Throws if a key may be a mistyped pause or hold. */
  public boolean isPaused(LakeTable table) {
    requireKnownKeys(table.scopes()::contains);
    return get(OwnKeys.PAUSED, table).orElse(false);
  }

  /**
   * The longest minimum at any scope, since snapshots span all tables. That of a dropped table
   * holds until the table's last snapshot has expired.
   */
  public Duration minRetention() {
    requireKnownKeys(scope -> true);
    return values.keySet().stream()
        .filter(key -> key.name().equals(OwnKeys.MIN_RETENTION.name()))
        .flatMap(key -> get(OwnKeys.MIN_RETENTION, List.of(key.scope())).stream())
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  /** The order that is stored for Laketender to give a table's rows. */
  public Optional<RowOrder> order(LakeTable table) {
    return RowOrder.either(get(OwnKeys.SORT_BY, table), get(OwnKeys.CLUSTER_BY, table));
  }

  /** The options of a call for which one of these scopes stores a value. */
  public Set<Option<?>> storedOptions(List<Scope> scopes) {
    return StoredOptions.CALL_OPTIONS.entrySet().stream()
        .filter(pair -> text(pair.getKey().name(), scopes).isPresent())
        .flatMap(pair -> pair.getValue().stream())
        .collect(Collectors.toSet());
  }

  private void requireKnownKeys(Predicate<Scope> within) {
    OwnKeys.requireKnown(
        values.keySet().stream()
            .filter(key -> within.test(key.scope()))
            .map(Key::name)
            .filter(name -> !name.startsWith(RetiredTable.KEY_PREFIX))
            .toList(),
        StoredOptions.names());
  }

  /** In order of key. */
  public Map<String, String> storedAt(Scope scope) {
    Map<String, String> stored = new TreeMap<>();
    values.forEach(
        (key, value) -> {
          if (key.scope().equals(scope)) {
            stored.put(key.name(), value);
          }
        });
    return stored;
  }

  private <T> Optional<T> get(Option<T> option, List<Scope> scopes) {
    return text(option.name(), scopes)
        .map(text -> option.parse(lake + ": the option " + option.name(), text));
  }

  /** DuckLake unsets an option by storing empty text. */
  private Optional<String> text(String name, List<Scope> scopes) {
    return scopes.stream()
        .flatMap(scope -> Stream.ofNullable(values.get(new Key(scope, name))))
        .findFirst()
        .filter(text -> !text.isBlank());
  }
}
