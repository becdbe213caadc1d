package io.laketender.table.lance.internal.layout;

import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.option.ValueType;
import io.laketender.table.lance.LanceOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The keys of a table's config that concern maintenance. All others are ignored and kept. */
public final class TableConfig {
  private static final String COMPACTION = "lance.compaction.";
  private static final String AUTO_CLEANUP = "lance.auto_cleanup.";

  public static final Option<Long> INTERVAL =
      cleanupKey("interval", ValueType.count(0, Long.MAX_VALUE));
  public static final Option<Duration> OLDER_THAN = cleanupKey("older_than", ValueType.DURATION);
  public static final Option<Long> RETAIN_VERSIONS =
      cleanupKey("retain_versions", ValueType.count(0, Long.MAX_VALUE));
  public static final Option<Boolean> REFERENCED_BRANCH =
      cleanupKey("referenced_branch", ValueType.BOOLEAN);
  public static final Option<Long> DELETE_RATE_LIMIT =
      cleanupKey("delete_rate_limit", ValueType.count(1, Long.MAX_VALUE));

  public static final Option<Boolean> PAUSED =
      Option.of("laketender.paused", ValueType.BOOLEAN, "");

  private static final List<Option<?>> COMPACTION_OPTIONS =
      List.of(
          LanceOptions.TARGET_ROWS_PER_FRAGMENT,
          LanceOptions.MAX_ROWS_PER_GROUP,
          LanceOptions.MAX_BYTES_PER_FILE,
          LanceOptions.MATERIALIZE_DELETIONS,
          LanceOptions.MATERIALIZE_DELETIONS_THRESHOLD,
          LanceOptions.BATCH_SIZE,
          LanceOptions.IO_BUFFER_SIZE,
          LanceOptions.COMPACTION_MODE,
          LanceOptions.BINARY_COPY_READ_BATCH_BYTES,
          LanceOptions.MAX_SOURCE_FRAGMENTS,
          LanceOptions.MAX_SOURCE_ROWS,
          LanceOptions.MAX_SOURCE_BYTES,
          LanceOptions.MAX_OVERLAYS_PER_FRAGMENT,
          LanceOptions.DATA_STORAGE_VERSION,
          LanceOptions.DEFER_INDEX_REMAP,
          LanceOptions.INDEX_REMAP_MODE);

  private static final Map<String, Option<?>> KEYS = knownKeys();

  private final Map<String, String> entries;

  public TableConfig(Map<String, String> entries) {
    this.entries = new TreeMap<>(entries);
  }

  /** Every key that is read, in order. */
  public static Set<String> keys() {
    return new TreeSet<>(KEYS.keySet());
  }

  /**
   * What to store for a value as typed: a spelling that Lance parses, or empty if the same is said
   * by removing the key.
   */
  public static Optional<String> storedForm(String key, String text) {
    Option<?> option = KEYS.get(key);
    if (option == null) {
      return Optional.of(text);
    }
    String canonical = canonical(option, key, text);
    // Lance knows no auto mode, and would take an interval of 0 to mean every commit.
    if ((option.equals(LanceOptions.COMPACTION_MODE) && canonical.equals("auto"))
        || (option.equals(INTERVAL) && canonical.equals("0"))) {
      return Optional.empty();
    }
    // Lance refuses to retain no version, and the latest stays anyway.
    return Optional.of(option.equals(RETAIN_VERSIONS) && canonical.equals("0") ? "1" : canonical);
  }

  /** The value of one of this class's keys. A bad one is an error that names the key. */
  public <T> Optional<T> get(Option<T> key) {
    return Optional.ofNullable(entries.get(key.name())).map(text -> key.parse(key.name(), text));
  }

  /** The call's options over the stored ones, of which those it overrides need not be valid. */
  public Options compactionOptions(Options call) {
    Options options = call;
    for (Option<?> option : COMPACTION_OPTIONS) {
      String key = COMPACTION + option.name();
      String text = entries.get(key);
      if (text != null && !call.keys().contains(option)) {
        options = options.withText(option, canonical(option, key, text));
      }
    }
    return options;
  }

  /** One of those options, whatever is wrong with the others. */
  public <T> Optional<T> compactionOption(Option<T> option, Options call) {
    String key = COMPACTION + option.name();
    return call.get(option)
        .or(() -> Optional.ofNullable(entries.get(key)).map(text -> option.parse(key, text)));
  }

  /** Whether a commit of one of these versions sets off a cleanup. */
  public boolean isCleanupDue(Set<Long> versions) {
    long interval = get(INTERVAL).orElse(0L);
    return interval > 0 && hasRetention() && versions.stream().anyMatch(v -> v % interval == 0);
  }

  public List<String> compactionWarnings() {
    List<String> warnings = unknownKeys(COMPACTION);
    for (String key : keys()) {
      String bare = key.substring(key.lastIndexOf('.') + 1);
      if (key.startsWith("lance.") && entries.containsKey(bare) && !entries.containsKey(key)) {
        warnings.add("the config key " + bare + " is ignored; did you mean " + key + "?");
      }
    }
    if (entries.containsKey(INTERVAL.name()) && !hasRetention()) {
      warnings.add(
          "%s is set without %s or %s: Laketender deletes nothing, but Lance's own writers keep only two versions"
              .formatted(INTERVAL, OLDER_THAN, RETAIN_VERSIONS));
    }
    return warnings;
  }

  public List<String> cleanupWarnings() {
    return unknownKeys(AUTO_CLEANUP);
  }

  public boolean hasRetention() {
    return entries.containsKey(OLDER_THAN.name()) || entries.containsKey(RETAIN_VERSIONS.name());
  }

  private List<String> unknownKeys(String prefix) {
    return entries.keySet().stream()
        .filter(key -> key.startsWith(prefix) && !KEYS.containsKey(key))
        .map(key -> "the config key " + key + " is unknown, and is ignored")
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static <T> String canonical(Option<T> option, String key, String text) {
    return option.type().format(option.parse(key, text));
  }

  private static <T> Option<T> cleanupKey(String name, ValueType<T> type) {
    return Option.of(AUTO_CLEANUP + name, type, "");
  }

  private static Map<String, Option<?>> knownKeys() {
    Map<String, Option<?>> keys = new HashMap<>();
    COMPACTION_OPTIONS.forEach(option -> keys.put(COMPACTION + option.name(), option));
    Stream.of(INTERVAL, OLDER_THAN, RETAIN_VERSIONS, REFERENCED_BRANCH, DELETE_RATE_LIMIT, PAUSED)
        .forEach(option -> keys.put(option.name(), option));
    return Map.copyOf(keys);
  }
}
