package io.laketender.table.ducklake.internal;

import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.table.Verifiable;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.model.DeleteFile;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.DeleteFileRow;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Session;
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
import org.jspecify.annotations.Nullable;

/** What {@code verify} checks of each registered file. */
final class FileChecks {
  private FileChecks() {}

  static List<Verifiable.FileCheck> of(Session session, Options options) {
    Sql sql = session.sql();
    // Old snapshots of the whole lake still reach the files of dropped tables.
    Map<Long, LakeTable> tables =
        LakeTable.byId(
            TableChoice.isWholeLake(options) ? LakeTable.all(sql) : TableChoice.of(sql, options));
    boolean full = options.isOn(CommonOptions.FULL);
    boolean encrypted = session.settings().isEncrypted();
    Map<Location, Verifiable.FileCheck> checks = new LinkedHashMap<>();
    Optional<DescribedFiles> described =
        full && !encrypted ? Optional.of(new DescribedFiles(sql)) : Optional.empty();
    for (DataFileRow file : DataFileRow.all(sql)) {
      locate(session, tables.get(file.tableId()), file.path())
          .ifPresent(
              location ->
                  checks.put(
                      location,
                      check(location, file.sizeBytes(), dataCheck(file, location, described))));
    }
    for (DeleteFileRow file : DeleteFileRow.all(sql)) {
      locate(session, tables.get(file.tableId()), file.path())
          .ifPresent(
              location ->
                  checks.put(
                      location,
                      check(
                          location,
                          file.sizeBytes(),
                          files -> verifyDeletes(files, location, file, full && !encrypted))));
    }
    return List.copyOf(checks.values());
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

  private static Verifiable.FileCheck check(
      Location location, long size, Consumer<ParquetFiles> content) {
    return new Verifiable.FileCheck(
        location, OptionalLong.of(size), context -> content.accept(new ParquetFiles(context)));
  }
}
