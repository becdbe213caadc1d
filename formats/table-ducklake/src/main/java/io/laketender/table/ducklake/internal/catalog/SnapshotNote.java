package io.laketender.table.ducklake.internal.catalog;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.laketender.core.option.Options;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a snapshot says of itself.
 *
 * @param changes as DuckLake lists them, such as {@code deleted_from_table:3}
 * @param extraInfo ours holds the id of the run, and any operation that the changes do not tell
 */
public record SnapshotNote(String changes, String author, String message, String extraInfo) {
  public static final SnapshotNote NONE = new SnapshotNote("", "", "", "");

  private static final String RUN = "laketender_run";
  private static final String OPERATION = "laketender_operation";

  /** The note of a snapshot of ours. The caller's author and message come first. */
  public static SnapshotNote of(
      Session session,
      Options options,
      String changes,
      String summary,
      Optional<String> operation) {
    return new SnapshotNote(
        changes,
        options.get(DuckLakeOptions.AUTHOR).orElse("Laketender"),
        options.get(DuckLakeOptions.COMMIT_MESSAGE).orElse(summary),
        Stream.concat(
                session.runId().map(id -> member(RUN, id)).stream(),
                operation.map(name -> member(OPERATION, name)).stream())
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
    return valueOf(RUN);
  }

  public Optional<String> operation() {
    return valueOf(OPERATION);
  }

  /** Other clients may store any text here, so it is not parsed as a whole. */
  private Optional<String> valueOf(String key) {
    return Pattern.compile(member(key, "([^\"]+)"))
        .matcher(extraInfo)
        .results()
        .map(match -> match.group(1))
        .findFirst();
  }

  private static String member(String key, String value) {
    return "\"%s\":\"%s\"".formatted(key, value);
  }
}
