package io.laketender.table.ducklake.internal.snapshot;

import static java.util.Objects.requireNonNull;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.crypto.FileKeys;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.PastFile;
import io.laketender.table.ducklake.internal.catalog.DeleteFileRow;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.Partition;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.catalog.StoredKeys;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What differs between a table now and at a past snapshot. No two rows of the catalog may share a
 * file, since an expiry of one would delete it. So the rows that come back are written anew.
 *
 * @param ended the current files that the past snapshot did not see as they are
 * @param sources by id, the past snapshot's files that are not current as it saw them
 * @param kept the files that both have alike
 */
public record RestorePlan(
    LakeTable table,
    long snapshot,
    List<LiveFile> ended,
    Map<Long, LiveFile> sources,
    List<Group> groups,
    List<Location> kept,
    FileKeys keys) {

  /** Sources whose rows go into the same files. */
  public record Group(Partition partition, Layout layout, List<PastFile> inputs) {}

  public static RestorePlan read(Session session, String name, long snapshot, Options options) {
    Sql sql = session.sql();
    TableState now = TableState.read(session, name, options);
    long nextFileId = requireRestorable(sql, now, snapshot).nextFileId();
    Map<Long, LiveFile> sources = filesAt(sql, now.table().id(), snapshot);
    Map<Boolean, List<LiveFile>> current =
        now.files().values().stream()
            .collect(
                Collectors.partitioningBy(
                    file ->
                        sources.containsKey(file.id()) && isUnchanged(file, snapshot, nextFileId)));
    List<LiveFile> kept = requireNonNull(current.get(true));
    kept.forEach(file -> sources.remove(file.id()));
    List<Long> ids =
        sources.values().stream()
            .flatMap(
                file ->
                    Stream.concat(
                        Stream.of(file.id()), file.deleteFiles().stream().map(DeleteFileRow::id)))
            .toList();
    return new RestorePlan(
        now.table(),
        snapshot,
        requireNonNull(current.get(false)),
        sources,
        new FileSnapshot(sql, now.withFiles(sources)).restoreGroups(),
        kept.stream()
            .flatMap(
                file ->
                    Stream.concat(
                        Stream.of(file.row().path()),
                        file.openDeleteFiles().stream().map(DeleteFileRow::path)))
            .map(now::locate)
            .toList(),
        StoredKeys.ofFiles(session, now.table(), ids));
  }

  /** Every file that the restored table needs. */
  public List<Location> files() {
    Stream<Location> read =
        groups.stream()
            .flatMap(group -> group.inputs().stream())
            .flatMap(
                input ->
                    Stream.concat(
                        Stream.of(input.file().location()),
                        input.deletes().files().stream().map(dated -> dated.file().location())));
    return Stream.concat(kept.stream(), read).toList();
  }

  private static SnapshotRow requireRestorable(Sql sql, TableState now, long snapshot) {
    SnapshotRow past =
        SnapshotRow.all(sql).stream()
            .filter(row -> row.id() == snapshot)
            .findAny()
            .orElseThrow(
                () ->
                    new LaketenderException(
                        "the lake has no snapshot %d; history lists those that it has"
                            .formatted(snapshot)));
    List<Column> columns = now.definition().columnsAt(snapshot);
    if (!columns.equals(now.definition().columnsAt(now.snapshot()))) {
      throw new UnsupportedTableException(
          columns.isEmpty()
              ? "%s did not exist in snapshot %d; choose a later one"
                  .formatted(now.table().name(), snapshot)
              : "the columns of %s have changed since snapshot %d; copy its rows back in DuckDB, with AT (VERSION => %2$d)"
                  .formatted(now.table().name(), snapshot));
    }
    return past;
  }

  /** Each with the deletes that the snapshot may see, as if they were still current. */
  private static Map<Long, LiveFile> filesAt(Sql sql, long tableId, long snapshot) {
    Map<Long, LiveFile> files = LiveFile.of(sql, tableId, snapshot);
    files.replaceAll(
        (id, file) ->
            new LiveFile(
                file.row(),
                file.deleteFiles().stream()
                    .filter(deletes -> deletes.lifetime().includes(snapshot))
                    .map(DeleteFileRow::reopened)
                    .toList(),
                file.inlinedDeletes()));
    return files;
  }

  /** A delete file can hold later deletes than it begins at, but none from after it was written. */
  private static boolean isUnchanged(LiveFile file, long snapshot, long nextFileId) {
    return file.row().lastSnapshot() <= snapshot
        && file.deleteFiles().stream()
            .allMatch(
                deletes ->
                    deletes.id() < nextFileId
                        && deletes.lifetime().includes(snapshot) == deletes.lifetime().isOpen())
        && file.inlinedDeletes().stream()
            .allMatch(deletion -> requireNonNull(deletion.snapshot()) <= snapshot);
  }
}
