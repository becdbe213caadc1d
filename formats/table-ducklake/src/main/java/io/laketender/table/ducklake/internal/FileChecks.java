package io.laketender.table.ducklake.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.table.Verifiable;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.crypto.FileKeys;
import io.laketender.format.parquet.internal.model.DeleteFile;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.DeleteFileRow;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.StoredKeys;
import io.laketender.table.ducklake.internal.catalog.StoredPath;
import io.laketender.table.ducklake.internal.catalog.TableChoice;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import io.laketender.table.ducklake.internal.snapshot.DescribedFiles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code verify} checks of each registered file. */
final class FileChecks {
  private final Map<Location, Verifiable.FileCheck> byLocation = new LinkedHashMap<>();

  /** Null unless the lake is encrypted. */
  private final @Nullable Map<Long, StoredKeys.Entry> storedKeys;

  private FileChecks(
      Session session, List<DataFileRow> dataFiles, List<DeleteFileRow> deleteFiles) {
    Stream<Long> ids =
        Stream.concat(
            dataFiles.stream().map(DataFileRow::id), deleteFiles.stream().map(DeleteFileRow::id));
    storedKeys =
        session.settings().isEncrypted() ? StoredKeys.of(session.sql(), ids.toList()) : null;
  }

  static List<Verifiable.FileCheck> of(Session session, Options options) {
    Sql sql = session.sql();
    // Old snapshots of the whole lake still reach the files of dropped tables.
    Map<Long, LakeTable> tables =
        LakeTable.byId(
            TableChoice.isWholeLake(options) ? LakeTable.all(sql) : TableChoice.of(sql, options));
    boolean full = options.isOn(CommonOptions.FULL);
    List<DataFileRow> dataFiles = DataFileRow.all(sql);
    List<DeleteFileRow> deleteFiles = DeleteFileRow.all(sql);
    Map<Long, Long> liveDeleteFiles =
        deleteFiles.stream()
            .filter(file -> file.lifetime().isOpen())
            .collect(groupingBy(DeleteFileRow::dataFileId, Collectors.counting()));
    Optional<DescribedFiles> described =
        full ? Optional.of(new DescribedFiles(sql)) : Optional.empty();
    FileChecks checks = new FileChecks(session, dataFiles, deleteFiles);
    for (DataFileRow file : dataFiles) {
      long deletedBy = file.lifetime().isOpen() ? liveDeleteFiles.getOrDefault(file.id(), 0L) : 0;
      locate(session, tables.get(file.tableId()), file.path())
          .ifPresent(
              location ->
                  checks.add(
                      file.id(),
                      location,
                      file.sizeBytes(),
                      dataCheck(file, location, described)
                          .andThen(files -> requireAtMostOne(location, deletedBy))));
    }
    for (DeleteFileRow file : deleteFiles) {
      locate(session, tables.get(file.tableId()), file.path())
          .ifPresent(
              location ->
                  checks.add(
                      file.id(),
                      location,
                      file.sizeBytes(),
                      files -> verifyDeletes(files, location, file, full)));
    }
    return List.copyOf(checks.byLocation.values());
  }

  private void add(long id, Location location, long size, Consumer<ParquetFiles> content) {
    FileKeys keys =
        storedKeys == null
            ? FileKeys.NONE
            : FileKeys.of(
                requireNonNull(storedKeys.get(id))
                    .key()
                    .map(key -> Map.of(location, key))
                    .orElse(Map.of()));
    byLocation.put(
        location,
        new Verifiable.FileCheck(
            location,
            OptionalLong.of(size),
            context -> content.accept(new ParquetFiles(context, keys))));
  }

  private static void requireAtMostOne(Location dataFile, long deleteFiles) {
    if (deleteFiles > 1) {
      throw new LaketenderException(
          "%s has %d current delete files, so queries return rows twice and bring deleted ones back; run optimize, which unites them"
              .formatted(dataFile, deleteFiles));
    }
  }

  private static Consumer<ParquetFiles> dataCheck(
      DataFileRow file, Location location, Optional<DescribedFiles> described) {
    return described.isPresent()
        ? described.get().checkOf(file, location)
        : files ->
            files.verify(location, file.sizeBytes(), file.footerSize(), file.rowCount(), false);
  }

  private static void verifyDeletes(
      ParquetFiles files, Location location, DeleteFileRow file, boolean full) {
    DeleteFile.Format format =
        file.knownFormat()
            .orElseThrow(
                () ->
                    new UnsupportedTableException(
                        location
                            + " has the unknown format '"
                            + file.format()
                            + "'; upgrade Laketender"));
    if (format == DeleteFile.Format.PARQUET) {
      files.verify(location, file.sizeBytes(), file.footerSize(), file.deleteCount(), full);
      return;
    }
    int count = files.readDeletes(new DeleteFile(location, file.sizeBytes(), format)).size();
    if (count != file.deleteCount()) {
      throw new DamagedFileException(
          location,
          "it deletes %d rows, and the catalog says %d".formatted(count, file.deleteCount()));
    }
  }

  private static Optional<Location> locate(
      Session session, @Nullable LakeTable table, StoredPath path) {
    return Optional.ofNullable(table)
        .map(owner -> session.dataPath().resolve(path.under(owner.folder())));
  }
}
