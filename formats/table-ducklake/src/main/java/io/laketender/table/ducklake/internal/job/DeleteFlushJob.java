package io.laketender.table.ducklake.internal.job;

import static java.util.Objects.requireNonNullElse;

import io.laketender.core.LaketenderException;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.model.DeleteFile;
import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.format.parquet.internal.model.WrittenDeletes;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Unites a data file's inlined deletes with its delete file, each position keeping its snapshot.
 *
 * @param deleteFileSnapshot the snapshot of those positions of the delete file that name none
 */
public record DeleteFlushJob(
    Table table,
    LiveFile.Witness source,
    Location dataFile,
    @Nullable DeleteFile deleteFile,
    long deleteFileSnapshot,
    List<Deletion> inlined)
    implements Job {

  @Override
  public Output write(ParquetFiles files) {
    List<Deletion> united = united(files);
    WrittenDeletes written = files.writeDeletes(table.folder(), dataFile.toString(), united);
    // The commit erases the inlined deletes, so this check is not optional.
    DeleteFile copy =
        new DeleteFile(written.location(), written.sizeBytes(), DeleteFile.Format.PARQUET);
    if (!files.readDeletes(copy).equals(united)) {
      throw new LaketenderException(
          written.location()
              + " does not read back as written, so it was not committed; check the storage");
    }
    return new Output(List.of(), List.of(), List.of(written));
  }

  @Override
  public List<RewriteResult.NewFragment> fragments(Output output) {
    WrittenDeletes written = output.deletes().get(0);
    return List.of(
        new RewriteResult.NewFragment(
            inlined.size(), written.sizeBytes(), List.of(written.location())));
  }

  private List<Deletion> united(ParquetFiles files) {
    Map<Long, Long> snapshotByPosition = new TreeMap<>();
    Stream.concat(
            inlined.stream(),
            deleteFile == null ? Stream.empty() : files.readDeletes(deleteFile).stream())
        .forEach(
            deletion ->
                snapshotByPosition.merge(
                    deletion.position(),
                    requireNonNullElse(deletion.snapshot(), deleteFileSnapshot),
                    Math::min));
    return snapshotByPosition.entrySet().stream()
        .map(entry -> new Deletion(entry.getKey(), entry.getValue()))
        .toList();
  }
}
