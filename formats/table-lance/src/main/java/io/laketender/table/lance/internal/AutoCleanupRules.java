package io.laketender.table.lance.internal;

import io.laketender.core.LaketenderException;
import io.laketender.table.lance.internal.layout.TableConfig;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Refuses settings for auto-cleanup that are sound one by one, but harm Lance's writers together.
 */
final class AutoCleanupRules {
  private static final String PREFIX = "lance.auto_cleanup.";
  private static final String INTERVAL = TableConfig.INTERVAL.name();
  private static final String OLDER_THAN = TableConfig.OLDER_THAN.name();
  private static final String RETAIN_VERSIONS = TableConfig.RETAIN_VERSIONS.name();
  private static final String POLICY = PREFIX + "policy";
  private static final String POLICY_INTERVAL = TableConfig.POLICY_INTERVAL.name();
  private static final String KEEP_ONE = PREFIX + "keep_one.";

  private AutoCleanupRules() {}

  /**
   * Checks a config as it would be after a change. A change to other keys passes, so that a table
   * that is already set up badly can still be paused.
   */
  static void check(TableFolder table, Map<String, String> config, Set<String> changedKeys) {
    if (changedKeys.stream().anyMatch(key -> key.startsWith(PREFIX))) {
      Optional<String> fault = faultOf(config.keySet());
      if (fault.isPresent()) {
        throw new LaketenderException(
            "the config of " + table + " was not changed: " + fault.get());
      }
    }
  }

  private static Optional<String> faultOf(Set<String> keys) {
    if (keys.contains(INTERVAL)) {
      if (keys.stream().anyMatch(key -> key.startsWith(POLICY) || key.startsWith(KEEP_ONE))) {
        return Optional.of(
            "Lance 15 commits nothing to a table that has %s beside a retention policy; use %s instead"
                .formatted(INTERVAL, POLICY_INTERVAL));
      }
      if (!keys.contains(OLDER_THAN) && !keys.contains(RETAIN_VERSIONS)) {
        return Optional.of(
            "with %s alone, Lance's writers keep only two versions; set %s or %s with it, or unset it"
                .formatted(INTERVAL, OLDER_THAN, RETAIN_VERSIONS));
      }
    }
    boolean hasPolicy = keys.contains(POLICY) || keys.contains(KEEP_ONE + "per_interval");
    return keys.contains(POLICY_INTERVAL) && !hasPolicy
        ? Optional.of(
            "Lance 15 commits nothing to a table that has %s without a policy; set %s with it, or unset it"
                .formatted(POLICY_INTERVAL, POLICY))
        : Optional.empty();
  }
}
