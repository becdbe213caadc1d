package io.laketender.table.lance.internal;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Environment;
import io.laketender.core.table.OwnKeys;
import io.laketender.table.lance.internal.compaction.TableOrder;
import io.laketender.table.lance.internal.layout.StaleVersion;
import io.laketender.table.lance.internal.layout.TableConfig;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.TextEntries;
import io.laketender.table.lance.internal.layout.VersionWriter;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.Transaction;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Changes a table's config in one ordinary commit. */
final class ConfigCommit {
  private final ObjectStore store;
  private final VersionWriter writer;
  private final TableFolder table;
  private final SortedMap<String, Optional<String>> changes = new TreeMap<>();

  /** The config afterwards, and the version that was added for it, if any. */
  record Result(Map<String, String> config, Set<Long> committedVersions) {}

  /** Checks every value, so that a bad one changes nothing. */
  ConfigCommit(
      Environment environment, TableFolder table, Map<String, String> set, Set<String> unset) {
    this.store = environment.store();
    this.writer = new VersionWriter(environment, table);
    this.table = table;
    unset.forEach(key -> changes.put(key, Optional.empty()));
    set.forEach((key, text) -> changes.put(key, TableConfig.storedForm(key, text)));
  }

  /** Nothing is committed if the config already was as wanted. */
  Result run() {
    return writer
        .untilSettled(this::attempt)
        .orElseThrow(
            () ->
                new LaketenderException(
                    "other writers of " + table + " always committed first; try again later"));
  }

  private Optional<Result> attempt(TableHead head) {
    Map<String, String> config = new TreeMap<>(head.file().config());
    Transaction.Builder transaction = Transaction.newBuilder().setReadVersion(head.version());
    changes.forEach(
        (key, value) -> {
          Transaction.UpdateConfig.Change.Builder change =
              transaction.getUpdateConfigBuilder().getConfigBuilder().addChangesBuilder();
          value.ifPresent(change.setKey(key)::setValue);
          value.ifPresentOrElse(text -> config.put(key, text), () -> config.remove(key));
        });
    if (config.equals(head.file().config())) {
      return Optional.of(new Result(config, Set.of()));
    }
    AutoCleanupRules.check(table, config, changes.keySet());
    if (changes.containsKey(OwnKeys.SORT_BY.name())
        || changes.containsKey(OwnKeys.CLUSTER_BY.name())) {
      new TableConfig(config).order().ifPresent(order -> TableOrder.keysOf(head, order));
    }
    Manifest.Builder next =
        head.manifest().toBuilder().clearConfig().addAllConfig(TextEntries.of(config));
    VersionWriter.Attempt attempt = writer.append(head, next, transaction);
    if (attempt instanceof VersionWriter.Unsettled unsettled) {
      throw inDoubt(unsettled.cause());
    }
    return attempt instanceof VersionWriter.Won won && stands(won.version())
        ? Optional.of(new Result(config, Set.of(won.version())))
        : Optional.empty();
  }

  private boolean stands(long version) {
    CommitOutcome outcome =
        new StaleVersion(store, table, version).outcome(later -> isAsWanted(later.config()));
    if (outcome instanceof CommitOutcome.Unknown unknown) {
      throw inDoubt(unknown.cause());
    }
    return outcome instanceof CommitOutcome.Committed;
  }

  private LaketenderException inDoubt(LaketenderException cause) {
    return new LaketenderException(
        "the config of %s may or may not have changed (%s); repeat the command"
            .formatted(table, cause.getMessage()),
        cause);
  }

  private boolean isAsWanted(Map<String, String> config) {
    return changes.entrySet().stream()
        .allMatch(
            change -> change.getValue().equals(Optional.ofNullable(config.get(change.getKey()))));
  }
}
