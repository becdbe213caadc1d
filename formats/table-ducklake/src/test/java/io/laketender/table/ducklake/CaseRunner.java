package io.laketender.table.ducklake;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes a fixture's SQL calls through Laketender, and gives their rows as the fixture has them. */
final class CaseRunner {
  private static final Pattern CALL =
      Pattern.compile("CALL ducklake_(\\w+)\\('lake'(?:, '(\\w+)')?(.*)\\)");
  private static final Pattern ARGUMENT =
      Pattern.compile("(\\w+) => (?:(?:TIMESTAMPTZ )?'([^']*)'|(\\[.*]|[^,]+))");

  private CaseRunner() {}

  /**
   * For each call its rows, each with its values joined by spaces. Every rewrite's rows are
   * compared.
   */
  static List<List<String>> run(LakeCase lakeCase, TestLake lake) {
    try (Tender tender = Tender.later(lake, Duration.ofHours(1))) {
      return lakeCase.calls().stream().map(call -> run(call.sql(), tender.lake(), lake)).toList();
    }
  }

  /** The extension's rows, in the form of {@link #run}. */
  static List<String> expected(LakeCase.Call call) {
    boolean snapshots = call.columns().contains("snapshot_id");
    return call.rows().stream()
        .map(row -> snapshots ? row.get(0) + " " + row.get(2) : String.join(" ", row))
        .toList();
  }

  static List<String> run(String sql, DuckLake calls, TestLake lake) {
    Matcher call = CALL.matcher(sql);
    if (!call.matches()) {
      assertThat(sql).isEqualTo("CHECKPOINT lake");
      Tender.succeeded(calls.checkpoint(Options.none()).failures());
      return List.of();
    }
    Options options = options(call);
    Options checked = options.with(CommonOptions.CHECK_ROWS, true);
    Function<DuckLake.DeletedFile, String> path =
        file -> file.path().relativeTo(Location.of(lake.root()));
    return switch (DuckLakeCall.valueOf(call.group(1).toUpperCase(Locale.ROOT))) {
      case MERGE_ADJACENT_FILES -> texts(calls.mergeAdjacentFiles(checked), CaseRunner::text);
      case REWRITE_DATA_FILES -> texts(calls.rewriteDataFiles(checked), CaseRunner::text);
      case FLUSH_INLINED_DATA ->
          texts(
              calls.flushInlinedData(options),
              row -> row.schemaName() + " " + row.tableName() + " " + row.rowsFlushed());
      case EXPIRE_SNAPSHOTS ->
          texts(
              calls.expireSnapshots(options), row -> row.snapshotId() + " " + row.schemaVersion());
      case CLEANUP_OLD_FILES -> texts(calls.cleanupOldFiles(options), path);
      case DELETE_ORPHANED_FILES -> texts(calls.deleteOrphanedFiles(options), path);
      case CHECKPOINT, LIST_FILES -> throw new AssertionError("no fixture calls " + sql);
    };
  }

  private static Options options(Matcher call) {
    List<String> typed = new ArrayList<>();
    if (call.group(2) != null) {
      typed.add("table=" + call.group(2));
    }
    for (Matcher argument = ARGUMENT.matcher(call.group(3)); argument.find(); ) {
      typed.add(
          argument.group(1).replace("_name", "")
              + "="
              + requireNonNullElse(argument.group(2), argument.group(3)));
    }
    // The fixtures say "all of them" by a year far ahead, which is refused as a slip.
    typed.replaceAll(option -> option.startsWith("older_than=2100") ? "older_than=0" : option);
    return Tender.options(typed.toArray(String[]::new));
  }

  private static <R> List<String> texts(DuckLakeResult<R> result, Function<R, String> text) {
    return Tender.rows(result).stream().map(text).toList();
  }

  private static String text(DuckLake.CompactedFiles row) {
    return row.schemaName()
        + " "
        + row.tableName()
        + " "
        + row.filesProcessed()
        + " "
        + row.filesCreated();
  }
}
