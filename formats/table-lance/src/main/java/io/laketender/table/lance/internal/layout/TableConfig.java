package io.laketender.table.lance.internal.layout;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.option.RowOrder;
import io.laketender.core.option.ValueType;
import io.laketender.core.table.OwnKeys;
import io.laketender.core.table.Retention;
import io.laketender.table.lance.LanceOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The keys of a table's config that concern maintenance. All others are ignored and kept. */
public final class TableConfig {
  /** What a run says of a table that it leaves alone. */
  public static final String PAUSED_REASON = "the table is paused; name it to work on it";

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

  public static final Option<Long> POLICY_INTERVAL =
      cleanupKey("policy_interval", ValueType.count(0, Long.MAX_VALUE));
  private static final Option<RetentionPolicy> POLICY = cleanupKey("policy", RetentionPolicy.TYPE);
  private static final Option<Duration> KEEP_ONE_INTERVAL =
      cleanupKey(
          "keep_one.per_interval",
          ValueType.DURATION.where(interval -> !interval.isZero(), "it must be more than 0"));
  private static final Option<Duration> KEEP_ONE_AGE =
      cleanupKey(
          "keep_one.older_than",
          ValueType.DURATION.where(
              age -> age.compareTo(RetentionPolicy.LEAST_THINNING_AGE) >= 0,
              "it must be at least 2 days"));
  // It is about Lance's own requests, and so is known but not followed.
  private static final Option<Long> DELETE_CONCURRENCY =
      cleanupKey("delete_concurrency", ValueType.count(1, Long.MAX_VALUE));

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
    Optional<String> objection = OwnKeys.objectionTo(key, KEYS.keySet());
    if (objection.isPresent()) {
      throw new InvalidOptionException(objection.get());
    }
    if (option == null && key.startsWith(AUTO_CLEANUP)) {
      throw new InvalidOptionException(
          "%s is unknown, and would stop every cleanup; the known keys are %s"
              .formatted(
                  key, keys().stream().filter(known -> known.startsWith(AUTO_CLEANUP)).toList()));
    }
    if (option == null) {
      return Optional.of(text);
    }
    String canonical = canonical(option, key, text);
    // Lance knows no auto mode, and would take an interval of 0 to mean every commit.
    if ((option.equals(LanceOptions.COMPACTION_MODE) && canonical.equals("auto"))
        || ((option.equals(INTERVAL) || option.equals(POLICY_INTERVAL)) && canonical.equals("0"))) {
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
    Map<String, String> inForce = new HashMap<>(entries);
    call.keys().forEach(option -> inForce.remove(COMPACTION + option.name()));
    return call.over(LanceOptions.fromConfig(inForce));
  }

  /** One of those options, whatever is wrong with the others. */
  public <T> Optional<T> compactionOption(Option<T> option, Options call) {
    String key = COMPACTION + option.name();
    return call.get(option)
        .or(() -> Optional.ofNullable(entries.get(key)).map(text -> option.parse(key, text)));
  }

  /** Whether the table asks to be left alone. Throws if a key may be a mistyped pause or hold. */
  public boolean isPaused() {
    OwnKeys.requireKnown(entries.keySet(), KEYS.keySet());
    return get(OwnKeys.PAUSED).orElse(false);
  }

  /** The stored minimum retention, which may be zero. */
  public Duration minRetention() {
    OwnKeys.requireKnown(entries.keySet(), KEYS.keySet());
    return get(OwnKeys.MIN_RETENTION).orElse(Duration.ZERO);
  }

  /** The order that is stored for the table's rows. */
  public Optional<RowOrder> order() {
    return RowOrder.either(get(OwnKeys.SORT_BY), get(OwnKeys.CLUSTER_BY));
  }

  /** The options for which the config has a value of its own. */
  public Set<Option<?>> storedOptions() {
    Set<Option<?>> stored = new HashSet<>(LanceOptions.STORABLE);
    stored.removeIf(option -> !entries.containsKey(COMPACTION + option.name()));
    if (Stream.of(OLDER_THAN, POLICY, KEEP_ONE_INTERVAL)
        .map(Option::name)
        .anyMatch(entries::containsKey)) {
      stored.add(CommonOptions.OLDER_THAN);
    }
    if (entries.containsKey(RETAIN_VERSIONS.name())) {
      stored.add(CommonOptions.RETAIN_VERSIONS);
    }
    if (order().isPresent()) {
      stored.addAll(List.of(CommonOptions.SORT_BY, CommonOptions.CLUSTER_BY));
    }
    return stored;
  }

  /** Whether a commit of one of these versions sets off a cleanup. */
  public boolean isCleanupDue(Set<Long> versions) {
    long interval = get(POLICY_INTERVAL).or(() -> get(INTERVAL)).orElse(0L);
    return interval > 0 && hasRetention() && versions.stream().anyMatch(v -> v % interval == 0);
  }

  public List<String> compactionWarnings() {
    List<String> warnings = new ArrayList<>();
    unknownKeys(COMPACTION)
        .forEach(key -> warnings.add("the config key " + key + " is unknown, and is ignored"));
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
    if (entries.containsKey(OwnKeys.MIN_RETENTION.name())
        && Stream.of(INTERVAL, POLICY_INTERVAL).map(Option::name).anyMatch(entries::containsKey)) {
      warnings.add(
          "Lance's own writers clean this table up, and do not know %s; unset %s and %s to stop them"
              .formatted(OwnKeys.MIN_RETENTION, INTERVAL, POLICY_INTERVAL));
    }
    return warnings;
  }

  public List<String> cleanupWarnings() {
    return unknownKeys(AUTO_CLEANUP)
        .map(
            key ->
                "the config key "
                    + key
                    + " is unknown and may ask to keep more, so nothing is cleaned up; remove it"
                    + " with config unset, or use a release that knows it")
        .toList();
  }

  /** What the stored keys keep. Where they give two ages, the longer holds. */
  public Retention retention() {
    List<String> unknown = cleanupWarnings();
    if (!unknown.isEmpty()) {
      throw new UnsupportedTableException(unknown.get(0));
    }
    Optional<RetentionPolicy> policy = get(POLICY).or(this::shortPolicy);
    Optional<Duration> age = get(OLDER_THAN);
    if (policy.isPresent() && entries.containsKey(POLICY.name())) {
      age =
          policy
              .get()
              .removeAll()
              .map(last -> Collections.max(List.of(last, get(OLDER_THAN).orElse(last))));
    }
    Retention limits = Retention.of(age, get(RETAIN_VERSIONS));
    return new Retention(
        limits.olderThan(),
        limits.retainVersions(),
        policy.map(RetentionPolicy::thinning).orElse(List.of()),
        Set.of(),
        minRetention());
  }

  private Optional<RetentionPolicy> shortPolicy() {
    if (entries.containsKey(KEEP_ONE_AGE.name())
        && !entries.containsKey(KEEP_ONE_INTERVAL.name())) {
      throw new InvalidOptionException(
          "%s means nothing without %s; set both, or neither"
              .formatted(KEEP_ONE_AGE, KEEP_ONE_INTERVAL));
    }
    Duration age = get(KEEP_ONE_AGE).orElse(RetentionPolicy.LEAST_THINNING_AGE);
    return get(KEEP_ONE_INTERVAL)
        .map(
            interval ->
                new RetentionPolicy(
                    List.of(new Retention.Thinning(age, interval)), Optional.empty()));
  }

  public boolean hasRetention() {
    return Stream.of(OLDER_THAN, RETAIN_VERSIONS, POLICY, KEEP_ONE_INTERVAL)
        .map(Option::name)
        .anyMatch(entries::containsKey);
  }

  private Stream<String> unknownKeys(String prefix) {
    return entries.keySet().stream()
        .filter(key -> key.startsWith(prefix) && !KEYS.containsKey(key));
  }

  private static <T> String canonical(Option<T> option, String key, String text) {
    return option.type().format(option.parse(key, text));
  }

  private static <T> Option<T> cleanupKey(String name, ValueType<T> type) {
    return Option.of(AUTO_CLEANUP + name, type, "");
  }

  private static Map<String, Option<?>> knownKeys() {
    Map<String, Option<?>> keys = new HashMap<>();
    LanceOptions.STORABLE.forEach(option -> keys.put(COMPACTION + option.name(), option));
    Stream.of(
            INTERVAL,
            OLDER_THAN,
            RETAIN_VERSIONS,
            REFERENCED_BRANCH,
            DELETE_RATE_LIMIT,
            POLICY_INTERVAL,
            POLICY,
            KEEP_ONE_INTERVAL,
            KEEP_ONE_AGE,
            DELETE_CONCURRENCY,
            OwnKeys.PAUSED,
            OwnKeys.MIN_RETENTION,
            OwnKeys.SORT_BY,
            OwnKeys.CLUSTER_BY)
        .forEach(option -> keys.put(option.name(), option));
    return Map.copyOf(keys);
  }
}
