package io.laketender.table.ducklake.internal.commit;

import io.laketender.core.table.CommitOutcome;
import io.laketender.table.ducklake.internal.catalog.StoredPath;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import io.laketender.table.ducklake.internal.job.FileJob;
import io.laketender.table.ducklake.internal.job.Job;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Recognises a result that a past call has committed, by the unique names of its files. */
final class EarlierCommits {
  private final Sql sql;
  private final long tableId;
  private final Map<String, Long> fileIdsByName = new HashMap<>();

  EarlierCommits(Sql sql, long tableId) {
    this.sql = sql;
    this.tableId = tableId;
    // A scheduled file was committed too, and running queries may still be reading it.
    sql.query(
            """
            SELECT data_file_id AS id, path, path_is_relative FROM {data_file} WHERE table_id = ?
            UNION ALL SELECT delete_file_id, path, path_is_relative FROM {delete_file} WHERE table_id = ?
            UNION ALL SELECT data_file_id, path, path_is_relative FROM {files_scheduled_for_deletion}
            """,
            row -> Map.entry(StoredPath.of(row, "path").fileName(), row.number("id")),
            tableId,
            tableId)
        .forEach(file -> fileIdsByName.put(file.getKey(), file.getValue()));
  }

  Optional<CommitOutcome> of(Job job, Job.Output output) {
    Optional<Long> snapshot =
        output.locations().findAny().isEmpty() && job instanceof FileJob emptied
            ? thatEnded(emptied)
            : output
                .locations()
                .flatMap(file -> Stream.ofNullable(fileIdsByName.get(file.name())))
                .findFirst()
                .map(this::thatAdded);
    return snapshot.map(id -> new CommitOutcome.Committed(id, true));
  }

  /** Or the next that is retained. A merged file's own first snapshot is that of its rows. */
  private long thatAdded(long fileId) {
    return sql.number(
        "SELECT min(snapshot_id) AS value FROM {snapshot} WHERE next_file_id > ?", fileId);
  }

  /** A rewrite in which no row survived has no file to go by, only the end of its inputs. */
  private Optional<Long> thatEnded(FileJob job) {
    List<Long> ends =
        job.sources().stream()
            .flatMap(
                source ->
                    sql
                        .numbers(
                            """
                            SELECT c.snapshot_id AS value FROM {data_file} f JOIN {snapshot_changes} c ON c.snapshot_id = f.end_snapshot
                            WHERE f.data_file_id = ? AND ',' || c.changes_made || ',' LIKE ?
                            """,
                            source.dataFileId(),
                            "%," + Change.REWRITE_DELETE.entryFor(tableId) + ",%")
                        .stream())
            .toList();
    return ends.size() == job.sources().size()
        ? ends.stream().max(Long::compare)
        : Optional.empty();
  }
}
