package io.laketender.table.ducklake.internal.catalog;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.laketender.core.option.Options;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a snapshot says of itself.
 *
 * @param changes as DuckLake lists them, such as {@code deleted_from_table:3}
 * @param extraInfo ours holds the id of the run, and the snapshot that it restored if it did
 */
public record SnapshotNote(String changes, String author, String message, String extraInfo) {
  public static final SnapshotNote NONE = new SnapshotNote("", "", "", "");

  private static final Pattern RUN = Pattern.compile("\"laketender_run\":\"([^\"]+)\"");
  private static final String RESTORED = "\"restored_snapshot\":";

  /** The note of a snapshot of ours. The caller's author and message come first. */
  public static SnapshotNote of(
      Session session, Options options, String changes, String summary, OptionalLong restored) {
    return new SnapshotNote(
        changes,
        options.get(DuckLakeOptions.AUTHOR).orElse("Laketender"),
        options.get(DuckLakeOptions.COMMIT_MESSAGE).orElse(summary),
        Stream.concat(
                session.runId().map("\"laketender_run\":\"%s\""::formatted).stream(),
                restored.stream().mapToObj(id -> RESTORED + id))
            .collect(joining(",", "{", "}")));
  }

  /** By snapshot. */
  public static Map<Long, SnapshotNote> all(Sql sql) {
    return sql
        .query(
            """
            SELECT snapshot_id, coalesce(changes_made, '') AS changes, coalesce(author, '') AS author,
              coalesce(commit_message, '') AS message, coalesce(commit_extra_info, '') AS extra
            FROM {snapshot_changes}
            """,
            row ->
                Map.entry(
                    row.number("snapshot_id"),
                    new SnapshotNote(
                        row.text("changes"),
                        row.text("author"),
                        row.text("message"),
                        row.text("extra"))))
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  public void insert(Sql sql, long snapshot) {
    sql.insert(
        "{snapshot_changes} (snapshot_id, changes_made, author, commit_message, commit_extra_info)",
        snapshot,
        changes,
        author,
        message,
        extraInfo);
  }

  /** The kinds of its changes, without what they concern. */
  public List<String> kinds() {
    return kindsOf(changes);
  }

  public static List<String> kindsOf(String changes) {
    return Stream.of(changes.replaceAll("\"[^\"]*\"", "").split(",", -1))
        .map(change -> change.replaceFirst(":.*", ""))
        .filter(kind -> !kind.isEmpty())
        .toList();
  }

  public Optional<String> runId() {
    return RUN.matcher(extraInfo).results().map(match -> match.group(1)).findFirst();
  }

  public boolean isRestore() {
    return runId().isPresent() && extraInfo.contains(RESTORED);
  }
}
