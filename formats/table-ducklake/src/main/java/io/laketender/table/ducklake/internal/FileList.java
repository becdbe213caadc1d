package io.laketender.table.ducklake.internal;

import static java.util.stream.Collectors.toMap;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.table.ducklake.DuckLake;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.DuckLakeResult;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.DeleteFileRow;
import io.laketender.table.ducklake.internal.catalog.InlinedDeletes;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.catalog.StoredPath;
import io.laketender.table.ducklake.internal.catalog.TableChoice;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The files of one table at one snapshot. */
final class FileList {
  private FileList() {}

  static DuckLakeResult<DuckLake.ListedFile> of(Session session, Options options, Instant now) {
    Sql sql = session.sql();
    long snapshot = snapshot(sql, options, now);
    LakeTable table =
        TableChoice.named(
            LakeTable.all(sql).stream().filter(row -> row.lifetime().includes(snapshot)).toList(),
            options);
    Function<StoredPath, Location> locate =
        path -> session.dataPath().resolve(path.under(table.folder()));
    Map<Long, DeleteFileRow> deleteFiles =
        DeleteFileRow.ofTable(sql, table.id()).stream()
            .filter(file -> file.lifetime().includes(snapshot))
            .collect(toMap(DeleteFileRow::dataFileId, file -> file, (older, newer) -> newer));
    List<DuckLake.ListedFile> files = new ArrayList<>();
    for (DataFileRow file : DataFileRow.at(sql, table.id(), snapshot)) {
      Optional<DeleteFileRow> deletes = Optional.ofNullable(deleteFiles.get(file.id()));
      files.add(
          new DuckLake.ListedFile(
              locate.apply(file.path()),
              file.sizeBytes(),
              file.footerSize(),
              deletes.map(DeleteFileRow::path).map(locate).orElse(null),
              deletes.map(DeleteFileRow::sizeBytes).orElse(null),
              deletes.map(DeleteFileRow::footerSize).orElse(null)));
    }
    boolean inlined =
        !InlinedDeletes.read(sql, table.id()).isEmpty()
            || InlinedTable.of(sql, table.id()).stream()
                .anyMatch(rows -> rows.tally(sql, snapshot).rows() > 0);
    List<String> notes =
        inlined
            ? List.of(table.name() + " also has rows or deletes that are inlined in the catalog")
            : List.of();
    return new DuckLakeResult<>(false, files, notes, List.of(), List.of());
  }

  private static long snapshot(Sql sql, Options options, Instant now) {
    Optional<Long> version = options.get(DuckLakeOptions.SNAPSHOT_VERSION);
    Optional<Instant> time =
        options.get(DuckLakeOptions.SNAPSHOT_TIME).map(cutoff -> cutoff.resolve(now));
    if (version.isPresent() && time.isPresent()) {
      throw new InvalidOptionException(
          "snapshot_version and snapshot_time both choose a snapshot; give one of them");
    }
    List<SnapshotRow> snapshots = SnapshotRow.all(sql);
    return snapshots.stream()
        .filter(snapshot -> version.isEmpty() || version.get() == snapshot.id())
        .filter(snapshot -> time.isEmpty() || !snapshot.time().isAfter(time.get()))
        .mapToLong(SnapshotRow::id)
        .max()
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    "the lake has no snapshot %s; its oldest is %d, of %s, and its latest is %d"
                        .formatted(
                            version
                                .map(String::valueOf)
                                .orElseGet(() -> "as old as " + time.orElseThrow()),
                            snapshots.get(0).id(),
                            snapshots.get(0).time(),
                            snapshots.get(snapshots.size() - 1).id())));
  }
}
