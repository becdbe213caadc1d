package io.laketender.table.ducklake.internal.catalog;

import static java.util.stream.Collectors.groupingBy;

import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A current data file, with all that deletes from it.
 *
 * @param deleteFiles ended ones included
 */
public record LiveFile(
    DataFileRow row, List<DeleteFileRow> deleteFiles, List<Deletion> inlinedDeletes) {
  /**
   * What a commit compares to learn that a file is as it was planned on. Inlined deletes are only
   * added, except by a flush, and every change to a delete file gives it a new id.
   */
  public record Witness(long dataFileId, List<Long> deleteFileIds, int inlinedDeletes) {}

  /** By id, in the order of their rows. */
  public static Map<Long, LiveFile> of(Sql sql, long tableId, long latestSnapshot) {
    Map<Long, List<DeleteFileRow>> deleteFiles =
        DeleteFileRow.ofTable(sql, tableId).stream().collect(groupingBy(DeleteFileRow::dataFileId));
    Map<Long, List<Deletion>> inlined = InlinedDeletes.read(sql, tableId);
    Map<Long, LiveFile> files = new LinkedHashMap<>();
    for (DataFileRow row : DataFileRow.at(sql, tableId, latestSnapshot)) {
      files.put(
          row.id(),
          new LiveFile(
              row,
              deleteFiles.getOrDefault(row.id(), List.of()),
              inlined.getOrDefault(row.id(), List.of())));
    }
    return files;
  }

  public long id() {
    return row.id();
  }

  public List<DeleteFileRow> openDeleteFiles() {
    return deleteFiles.isEmpty()
        ? deleteFiles
        : deleteFiles.stream().filter(file -> file.lifetime().isOpen()).toList();
  }

  /** Racing deletes of the DuckLake extension leave this, and then readers get rows twice. */
  public boolean hasSeveralDeleteFiles() {
    return openDeleteFiles().size() > 1;
  }

  /** Whether old snapshots read a delete file that has since been replaced. */
  public boolean hasEndedDeleteFiles() {
    return deleteFiles.size() > openDeleteFiles().size();
  }

  public boolean hasDeletes() {
    return !deleteFiles.isEmpty() || !inlinedDeletes.isEmpty();
  }

  public long deletedRows() {
    long inFiles = openDeleteFiles().stream().mapToLong(DeleteFileRow::deleteCount).sum();
    return Math.min(row.rowCount(), inFiles + inlinedDeletes.size());
  }

  public Witness witness() {
    return new Witness(
        id(), openDeleteFiles().stream().map(DeleteFileRow::id).toList(), inlinedDeletes.size());
  }

  /** Why the file cannot be worked on safely, if so. */
  public Optional<String> defect() {
    if (!row.format().equalsIgnoreCase("parquet")) {
      return Optional.of("its format '" + row.format() + "' is not known");
    }

    return openDeleteFiles().stream()
        .filter(file -> file.knownFormat().isEmpty())
        .map(file -> "its delete file's format '" + file.format() + "' is not known")
        .findFirst();
  }
}
