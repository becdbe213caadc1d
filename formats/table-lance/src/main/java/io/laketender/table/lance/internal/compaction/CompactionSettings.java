package io.laketender.table.lance.internal.compaction;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.option.RowOrder;
import io.laketender.core.plan.Ordering;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.Purgeable;
import io.laketender.table.lance.CompactionMode;
import io.laketender.table.lance.IndexRemapMode;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.internal.layout.TableConfig;
import io.laketender.table.lance.internal.layout.TextEntries;
import io.laketender.table.lance.proto.RewriteInput;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** What one compaction is to do: the call's options over the table's config over the defaults. */
final class CompactionSettings {
  private static final long DEFAULT_TARGET_ROWS = 1 << 20;
  private static final long DEFAULT_ROWS_PER_GROUP = 1024;
  private static final long DEFAULT_MAX_BYTES_PER_FILE = 90L << 30;
  private static final long DEFAULT_COPY_BATCH_BYTES = 16 << 20;
  private static final double DEFAULT_DELETED_FRACTION = 0.1;
  private static final OptionalLong DEFAULT_MAX_OVERLAYS = OptionalLong.of(10);

  private final Options options;
  private final CompactionMode mode;
  private final Optional<RowOrder> order;

  CompactionSettings(Options call, TableConfig config) {
    this.options = config.compactionOptions(call);
    this.mode = call.isOn(Purgeable.ERASING) ? CompactionMode.REENCODE : modeOf(options);
    this.order = RowOrder.in(call).or(config::order).filter(wanted -> !wanted.keys().isEmpty());
    if (order.isPresent() && mode == CompactionMode.FORCE_BINARY_COPY) {
      throw new InvalidOptionException(
          "rows that are put in order cannot be copied page by page; use another compaction_mode");
    }
  }

  CompactionPolicy policy() {
    return new CompactionPolicy(
        new CompactionPolicy.Neighbours(targetRows(), maxBytesPerFile()),
        deletedFraction(),
        erases()
            ? CompactionPolicy.Budget.UNLIMITED
            : new CompactionPolicy.Budget(
                limit(LanceOptions.MAX_SOURCE_FRAGMENTS),
                limit(LanceOptions.MAX_SOURCE_ROWS),
                limit(LanceOptions.MAX_SOURCE_BYTES),
                Long.MAX_VALUE));
  }

  CompactionMode mode() {
    return mode;
  }

  Optional<RowOrder> order() {
    return order;
  }

  long maxSortBytes() {
    return options.get(CommonOptions.MAX_SORT_BYTES).orElse(Ordering.DEFAULT_MAX_BYTES);
  }

  boolean erases() {
    return options.isOn(Purgeable.ERASING);
  }

  boolean rewritesAll() {
    return options.isOn(CommonOptions.REWRITE_ALL);
  }

  Set<Long> excludedFragments() {
    return options.get(LanceOptions.EXCLUDED_FRAGMENT_IDS).orElse(Set.of());
  }

  long maxOverlays() {
    return options
        .get(LanceOptions.MAX_OVERLAYS_PER_FRAGMENT)
        .orElse(DEFAULT_MAX_OVERLAYS)
        .orElse(Long.MAX_VALUE);
  }

  boolean defersIndexRemap() {
    return options.isOn(LanceOptions.DEFER_INDEX_REMAP) && !erases();
  }

  Optional<String> fileVersion() {
    return options.get(LanceOptions.DATA_STORAGE_VERSION);
  }

  /** A task's description, as far as the options settle it. */
  RewriteInput.Builder toInput() {
    return RewriteInput.newBuilder()
        .setMode(RewriteInput.Mode.valueOf(mode.name()))
        .setTargetRows(targetRows())
        .setMaxBytesPerFile(maxBytesPerFile())
        .setMaxRowsPerGroup(
            options.get(LanceOptions.MAX_ROWS_PER_GROUP).orElse(DEFAULT_ROWS_PER_GROUP))
        .setBatchRows(options.get(LanceOptions.BATCH_SIZE).orElse(0L))
        .setIoBufferBytes(options.get(LanceOptions.IO_BUFFER_SIZE).orElse(0L))
        .setCopyBatchBytes(
            options.get(LanceOptions.BINARY_COPY_READ_BATCH_BYTES).orElse(DEFAULT_COPY_BATCH_BYTES))
        .setDeferIndexRemap(defersIndexRemap())
        .setCompactIndexRemap(
            options.get(LanceOptions.INDEX_REMAP_MODE).equals(Optional.of(IndexRemapMode.COMPACT)))
        .addAllTransactionProperties(
            TextEntries.of(options.get(LanceOptions.TRANSACTION_PROPERTIES).orElse(Map.of())));
  }

  private static CompactionMode modeOf(Options options) {
    Optional<CompactionMode> fromOldFlags =
        options
            .get(LanceOptions.ENABLE_BINARY_COPY)
            .map(
                copy -> {
                  if (!copy) {
                    return CompactionMode.REENCODE;
                  }
                  return options.isOn(LanceOptions.ENABLE_BINARY_COPY_FORCE)
                      ? CompactionMode.FORCE_BINARY_COPY
                      : CompactionMode.TRY_BINARY_COPY;
                });
    return options
        .get(LanceOptions.COMPACTION_MODE)
        .or(() -> fromOldFlags)
        // A copied page would keep the encoding that a forced rewrite is meant to change.
        .orElse(
            options.isOn(CommonOptions.REWRITE_ALL)
                ? CompactionMode.REENCODE
                : CompactionMode.AUTO);
  }

  private double deletedFraction() {
    if (!options.get(LanceOptions.MATERIALIZE_DELETIONS).orElse(true)) {
      return 1;
    }
    double threshold =
        options.get(LanceOptions.MATERIALIZE_DELETIONS_THRESHOLD).orElse(DEFAULT_DELETED_FRACTION);
    return Math.max(0, Math.min(1, threshold));
  }

  private long targetRows() {
    return options.get(LanceOptions.TARGET_ROWS_PER_FRAGMENT).orElse(DEFAULT_TARGET_ROWS);
  }

  private long maxBytesPerFile() {
    return options.get(LanceOptions.MAX_BYTES_PER_FILE).orElse(DEFAULT_MAX_BYTES_PER_FILE);
  }

  private long limit(Option<Long> budget) {
    return options.get(budget).orElse(Long.MAX_VALUE);
  }
}
