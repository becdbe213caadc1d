package io.laketender.table.ducklake.internal.recovery;

import io.laketender.core.option.Options;
import io.laketender.core.report.RepairReport;
import io.laketender.core.storage.Location;
import io.laketender.core.table.Recovery;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.DeleteFileRow;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.SnapshotNote;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.catalog.TableChoice;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Ends data files in a new snapshot, which to other clients is a delete of all their rows. A data
 * file goes with its delete file, without which deleted and outdated rows would come back.
 */
final class FileDrop {
  private static final int COLUMNS_TO_DESCRIBE = 4;

  private final Session session;
  private final Sql sql;
  private final Options options;
  private final SnapshotRow previous;
  private final List<Live> files = new ArrayList<>();

  private record Live(LakeTable table, LiveFile file, List<Location> locations) {
    Optional<Location> firstOf(Set<Location> damaged) {
      return locations.stream().filter(damaged::contains).findFirst();
    }
  }

  FileDrop(Session session, Options options) {
    this.session = session;
    this.sql = session.sql();
    this.options = options;
    this.previous = SnapshotRow.latest(sql);
    for (LakeTable table : TableChoice.of(sql, options)) {
      LiveFile.of(sql, table.id(), previous.id())
          .values()
          .forEach(file -> files.add(new Live(table, file, locations(table, file))));
    }
  }

  /** The data and delete files that the latest snapshot reads. */
  Set<Location> liveFiles() {
    return files.stream().flatMap(live -> live.locations().stream()).collect(Collectors.toSet());
  }

  List<RepairReport.Loss> losses(Set<Location> damaged) {
    return files.stream()
        .flatMap(live -> live.firstOf(damaged).map(cause -> loss(live, cause)).stream())
        .toList();
  }

  Recovery.Dropped commit(Set<Location> damaged, Instant now) {
    List<Live> lost = files.stream().filter(live -> live.firstOf(damaged).isPresent()).toList();
    if (lost.isEmpty()) {
      return new Recovery.Dropped(List.of(), List.of());
    }
    List<RepairReport.Loss> losses = losses(damaged);
    long id = previous.id() + 1;
    previous.insertNext(sql, now, previous.schemaVersion(), previous.nextFileId());
    String changes =
        lost.stream()
            .map(live -> "deleted_from_table:" + live.table().id())
            .distinct()
            .collect(Collectors.joining(","));
    SnapshotNote.of(
            session, options, changes, "dropped the rows of damaged files", Optional.of("repair"))
        .insert(sql, id);
    List<Long> ids = lost.stream().map(live -> live.file().id()).toList();
    for (String table : List.of("{data_file}", "{delete_file}")) {
      sql.executeForIds(
          "UPDATE " + table + " SET end_snapshot = ? WHERE end_snapshot IS NULL AND data_file_id",
          ids,
          id);
    }
    // The row count stays, as after any delete: that tells DuckDB not to trust the bounds.
    lost.forEach(
        live ->
            sql.execute(
                "UPDATE {table_stats} SET file_size_bytes = file_size_bytes - ? WHERE table_id = ?",
                live.file().row().sizeBytes(),
                live.table().id()));
    return new Recovery.Dropped(losses, List.of(id));
  }

  private List<Location> locations(LakeTable table, LiveFile file) {
    return Stream.concat(
            Stream.of(file.row().path()), file.openDeleteFiles().stream().map(DeleteFileRow::path))
        .map(path -> session.dataPath().resolve(path.under(table.folder())))
        .toList();
  }

  /** The catalog's statistics are all that is left to tell the rows by. */
  private RepairReport.Loss loss(Live live, Location cause) {
    DataFileRow file = live.file().row();
    List<String> bounds =
        sql.query(
            """
            SELECT c.column_name, s.min_value, s.max_value
            FROM {file_column_stats} s JOIN {column} c ON c.table_id = s.table_id AND c.column_id = s.column_id
            WHERE s.data_file_id = ? AND c.end_snapshot IS NULL AND c.parent_column IS NULL
              AND s.min_value IS NOT NULL AND s.max_value IS NOT NULL
            ORDER BY c.column_order LIMIT ?
            """,
            row ->
                "%s from %s to %s"
                    .formatted(
                        row.text("column_name"), row.text("min_value"), row.text("max_value")),
            file.id(),
            COLUMNS_TO_DESCRIBE);
    String description =
        "data file " + file.id() + (bounds.isEmpty() ? "" : ", with " + String.join(", ", bounds));
    return new RepairReport.Loss(
        live.table().name().toString(),
        cause,
        file.rowCount() - live.file().deletedRows(),
        description);
  }
}
