package io.laketender.table.ducklake.internal.commit;

import io.laketender.table.ducklake.internal.catalog.SnapshotNote;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The kinds of change that maintenance logs. Other clients find their conflicts in that log. */
enum Change {
  MERGE_ADJACENT,
  REWRITE_DELETE,
  INLINE_FLUSH,
  INSERTED_INTO_TABLE,
  DELETED_FROM_TABLE;

  private static final Pattern KNOWN =
      Pattern.compile(
          "(created|dropped)_(schema|table|view|scalar_macro|table_macro)|altered_(table|view)"
              + "|inserted_into_table|deleted_from_table|inlined_(insert|delete)"
              + "|compacted_table|merge_adjacent|rewrite_delete|inline_flush|flushed_inlined");

  /** The first kind in a snapshot's list of changes that this release does not know. */
  static Optional<String> firstUnknown(String changesMade) {
    return SnapshotNote.kindsOf(changesMade).stream()
        .filter(kind -> !KNOWN.matcher(kind).matches())
        .findFirst();
  }

  String entryFor(long tableId) {
    return name().toLowerCase(Locale.ROOT) + ":" + tableId;
  }
}
