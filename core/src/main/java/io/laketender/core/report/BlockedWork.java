package io.laketender.core.report;

import io.laketender.core.option.Option;
import java.util.List;
import java.util.Locale;

/**
 * Work that is due on a table, but that a run cannot do. The table is sound, and no worse than
 * before, but it will not get better until the cause is gone.
 *
 * @param reason for people; its wording may change
 */
public record BlockedWork(String table, Option.Step step, String reason) {
  /** The skips of a table's compaction that leave work which is due. */
  public static List<BlockedWork> among(String table, List<Skip> skips) {
    return skips.stream()
        .filter(Skip::blocked)
        .map(skip -> new BlockedWork(table, Option.Step.COMPACT, skip.reason()))
        .toList();
  }

  /** The step in lower case, such as {@code compact}. */
  public String stepName() {
    return step.name().toLowerCase(Locale.ROOT);
  }

  /** All of it in one line. */
  public String message() {
    return table + ": " + stepName() + " left work that is due: " + reason;
  }
}
