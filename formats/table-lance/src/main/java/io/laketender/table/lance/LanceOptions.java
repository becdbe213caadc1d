package io.laketender.table.lance;

import static io.laketender.core.option.Option.Step.CLEANUP;
import static io.laketender.core.option.Option.Step.COMPACT;
import static io.laketender.core.option.Option.Step.CONFIG;
import static io.laketender.core.option.Option.Step.INDEX;
import static io.laketender.core.option.Option.Step.REPAIR;
import static io.laketender.core.option.Option.Step.VERIFY;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.option.ValueType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The options that only Lance tables take, under Lance's own names. One that is unset comes from
 * the table's config if that has it, and otherwise has the default that its description gives.
 */
public final class LanceOptions {
  public static final Option<String> BRANCH =
      Option.of(
          "branch",
          ValueType.TEXT.where(name -> !name.isBlank(), "it must name a branch"),
          "Work on this branch of a Lance table. Default: main.",
          COMPACT,
          INDEX,
          CLEANUP,
          VERIFY,
          CONFIG,
          REPAIR);
  public static final Option<Long> TARGET_ROWS_PER_FRAGMENT =
      compaction(
          "target_rows_per_fragment",
          ValueType.count(1, Integer.MAX_VALUE),
          "Merge fragments that have fewer rows than this. Default: 1048576.");
  public static final Option<Long> MAX_ROWS_PER_GROUP =
      compaction(
          "max_rows_per_group",
          ValueType.count(1, Integer.MAX_VALUE),
          "Rows in a row group, which only file version 0.1 has. Default: 1024.");
  public static final Option<Long> MAX_BYTES_PER_FILE =
      compaction(
          "max_bytes_per_file",
          LanceValues.BYTES,
          "Close a new file once it has reached this size. Default: 90 GiB.");
  public static final Option<Boolean> MATERIALIZE_DELETIONS =
      compaction(
          "materialize_deletions",
          ValueType.BOOLEAN,
          "Rewrite a fragment just to drop its deleted rows and dropped columns. Default: true.");
  public static final Option<Double> MATERIALIZE_DELETIONS_THRESHOLD =
      compaction(
          "materialize_deletions_threshold",
          ValueType.NUMBER,
          "Do so when more than this share of it is dead: 0 for any, 1 for never."
              + " Default: 0.1.");
  public static final Option<Long> BATCH_SIZE =
      compaction(
          "batch_size",
          ValueType.count(1, Integer.MAX_VALUE),
          "The most rows to decode at a time. Default: as many as the memory limit allows.");
  public static final Option<Long> IO_BUFFER_SIZE =
      compaction(
          "io_buffer_size",
          LanceValues.BYTES,
          "The most bytes that a task buffers. Default: its share of the memory limit.");
  public static final Option<CompactionMode> COMPACTION_MODE =
      compaction(
          "compaction_mode",
          LanceValues.MODE,
          "auto chooses for each page; re-encode, try-binary-copy and force-binary-copy are Lance's"
              + " modes. Default: auto.");
  public static final Option<Boolean> ENABLE_BINARY_COPY =
      compaction(
          "enable_binary_copy",
          ValueType.BOOLEAN,
          "Deprecated: the compaction mode try-binary-copy, unless a mode is given.");
  public static final Option<Boolean> ENABLE_BINARY_COPY_FORCE =
      compaction(
          "enable_binary_copy_force",
          ValueType.BOOLEAN,
          "Deprecated: with enable_binary_copy, the compaction mode force-binary-copy.");
  public static final Option<Long> BINARY_COPY_READ_BATCH_BYTES =
      compaction(
          "binary_copy_read_batch_bytes",
          LanceValues.BYTES,
          "The most bytes to copy in one read. Default: 16 MiB.");
  public static final Option<Long> MAX_SOURCE_FRAGMENTS =
      compaction(
          "max_source_fragments",
          LanceValues.POSITIVE,
          "Rewrite at most this many fragments in one run. Default: no limit.");
  public static final Option<Long> MAX_SOURCE_ROWS =
      compaction(
          "max_source_rows",
          LanceValues.POSITIVE,
          "Rewrite at most this many live rows in one run. Default: no limit.");
  public static final Option<Long> MAX_SOURCE_BYTES =
      compaction(
          "max_source_bytes",
          LanceValues.BYTES,
          "Rewrite at most this many bytes of data and overlay files in one run. Default: no"
              + " limit.");
  public static final Option<Set<Long>> EXCLUDED_FRAGMENT_IDS =
      compaction(
          "excluded_fragment_ids",
          LanceValues.FRAGMENT_IDS,
          "Leave these fragments alone, and merge nothing across them.");
  public static final Option<OptionalLong> MAX_OVERLAYS_PER_FRAGMENT =
      compaction(
          "max_overlays_per_fragment",
          LanceValues.LIMIT_OR_NONE,
          "Rewrite a fragment that has more overlays than this: 0 for any, none for never."
              + " Default: 10.");

  /**
   * The file version of new files. Default: the table's. <b>Any other locks Lance before 12 out of
   * the table for good.</b>
   */
  public static final Option<String> DATA_STORAGE_VERSION =
      compaction(
          "data_storage_version",
          LanceValues.FILE_VERSION,
          "The file version of new files, or stable for 2.2. Any but the table's own locks Lance"
              + " before 12 out for good. Default: the table's.");

  public static final Option<Map<String, String>> TRANSACTION_PROPERTIES =
      compaction(
          "transaction_properties",
          LanceValues.PROPERTIES,
          "Pairs to store with each commit. A backslash escapes a comma.");
  public static final Option<Boolean> DEFER_INDEX_REMAP =
      compaction(
          "defer_index_remap",
          ValueType.BOOLEAN,
          "Record how rows moved, and leave the indexes for a later index or optimize to remap."
              + " Default: false.");

  public static final Option<IndexRemapMode> INDEX_REMAP_MODE =
      Option.of(
          "index_remap_mode",
          ValueType.of("MODE", IndexRemapMode::parse, IndexRemapMode::spelling),
          "direct looks new row addresses up in a table; compact works them out, in less memory."
              + " Default: direct.",
          COMPACT,
          INDEX);

  public static final Option<Boolean> RETRAIN =
      Option.of(
          "retrain",
          ValueType.BOOLEAN,
          "Build each index anew from all rows, with its own parameters.",
          INDEX);

  public static final Option<List<String>> INDEX_NAMES =
      Option.of(
          "index",
          ValueType.<List<String>>of(
                  "NAME,...",
                  text -> List.of(text.split(",", -1)),
                  names -> String.join(",", names))
              .where(names -> !names.contains(""), "it must name indexes"),
          "Update only these indexes. Default: all.",
          INDEX);

  /** <b>Runs a program of this machine</b>, so it is never read from a table or a plan. */
  public static final Option<IndexBuilderKind> INDEX_BUILDER =
      Option.of(
          "index_builder",
          ValueType.of("BUILDER", IndexBuilderKind::parse, IndexBuilderKind::spelling),
          "What builds index segments: bundled, node for your own LanceDB, or python for your own"
              + " pylance. Default: bundled.",
          COMPACT,
          INDEX);

  /** <b>Runs a program of this machine</b>, so it is never read from a table or a plan. */
  public static final Option<String> INDEX_INTERPRETER =
      Option.of(
          "index_interpreter",
          ValueType.<String>of("PROGRAM", text -> text, text -> text)
              .where(program -> !program.isBlank(), "it must name a program"),
          "The Node.js or Python that the index builder runs in. Default: node or python3.",
          COMPACT,
          INDEX);

  public static final Option<Duration> INDEX_BUILD_TIMEOUT =
      Option.of(
          "index_build_timeout",
          ValueType.DURATION.where(limit -> !limit.isZero(), "it must be more than 0"),
          "Give up on an index whose builder has worked on it for this long. Default: 24h.",
          INDEX);

  public static final Option<OptionalLong> INDEX_PARTITIONS =
      Option.of(
          "index_partitions",
          ValueType.of(
              "N|auto",
              text ->
                  text.strip().equalsIgnoreCase("auto")
                      ? OptionalLong.empty()
                      : OptionalLong.of(ValueType.count(1, Integer.MAX_VALUE).parse(text)),
              count -> count.isPresent() ? Long.toString(count.getAsLong()) : "auto"),
          "With retrain: fix the partitions of vector indexes at this number, or let them grow with"
              + " the table. Default: as they were.",
          INDEX);

  /**
   * Lets tagged versions expire like any other. Default: they stay. <b>Their tags are removed with
   * them.</b>
   */
  public static final Option<Boolean> PRUNE_TAGGED =
      Option.of(
          "prune_tagged",
          ValueType.BOOLEAN,
          "Expire tagged versions too, and remove their tags.",
          CLEANUP);

  /** Every option of this class. */
  public static final List<Option<?>> ALL =
      List.of(
          BRANCH,
          TARGET_ROWS_PER_FRAGMENT,
          MAX_ROWS_PER_GROUP,
          MAX_BYTES_PER_FILE,
          MATERIALIZE_DELETIONS,
          MATERIALIZE_DELETIONS_THRESHOLD,
          BATCH_SIZE,
          IO_BUFFER_SIZE,
          COMPACTION_MODE,
          ENABLE_BINARY_COPY,
          ENABLE_BINARY_COPY_FORCE,
          BINARY_COPY_READ_BATCH_BYTES,
          MAX_SOURCE_FRAGMENTS,
          MAX_SOURCE_ROWS,
          MAX_SOURCE_BYTES,
          EXCLUDED_FRAGMENT_IDS,
          MAX_OVERLAYS_PER_FRAGMENT,
          DATA_STORAGE_VERSION,
          TRANSACTION_PROPERTIES,
          DEFER_INDEX_REMAP,
          INDEX_REMAP_MODE,
          RETRAIN,
          INDEX_NAMES,
          INDEX_BUILDER,
          INDEX_INTERPRETER,
          INDEX_BUILD_TIMEOUT,
          INDEX_PARTITIONS,
          PRUNE_TAGGED);

  /** The options that a table can store, each under its name after {@code lance.compaction.}. */
  public static final List<Option<?>> STORABLE =
      List.of(
          TARGET_ROWS_PER_FRAGMENT,
          MAX_ROWS_PER_GROUP,
          MAX_BYTES_PER_FILE,
          MATERIALIZE_DELETIONS,
          MATERIALIZE_DELETIONS_THRESHOLD,
          BATCH_SIZE,
          IO_BUFFER_SIZE,
          COMPACTION_MODE,
          BINARY_COPY_READ_BATCH_BYTES,
          MAX_SOURCE_FRAGMENTS,
          MAX_SOURCE_ROWS,
          MAX_SOURCE_BYTES,
          MAX_OVERLAYS_PER_FRAGMENT,
          DATA_STORAGE_VERSION,
          DEFER_INDEX_REMAP,
          INDEX_REMAP_MODE);

  private LanceOptions() {}

  /**
   * The options that a table's {@code lance.compaction.*} keys stand for. To apply them over other
   * options, use {@link Options#over}.
   *
   * @throws InvalidOptionException naming the key of a bad value
   */
  public static Options fromConfig(Map<String, String> config) {
    Options options = Options.none();
    for (Option<?> option : STORABLE) {
      String key = "lance.compaction." + option.name();
      String text = config.get(key);
      if (text != null) {
        options = withStored(options, option, key, text);
      }
    }
    return options;
  }

  private static <T> Options withStored(
      Options options, Option<T> option, String key, String text) {
    return options.with(option, option.parse(key, text));
  }

  private static <T> Option<T> compaction(String name, ValueType<T> type, String description) {
    return Option.of(name, type, description, COMPACT);
  }
}
