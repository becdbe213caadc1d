package io.laketender.format.parquet.internal;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.format.parquet.internal.copy.ChunkRewrite;
import io.laketender.format.parquet.internal.crypto.FileKeys;
import io.laketender.format.parquet.internal.duckdb.Digests;
import io.laketender.format.parquet.internal.duckdb.SourceScan;
import io.laketender.format.parquet.internal.duckdb.SqlRewrite;
import io.laketender.format.parquet.internal.duckdb.StatisticsCheck;
import io.laketender.format.parquet.internal.duckdb.Workspace;
import io.laketender.format.parquet.internal.flush.Flusher;
import io.laketender.format.parquet.internal.model.ClaimedStatistics;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.DeleteFile;
import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.format.parquet.internal.model.Flush;
import io.laketender.format.parquet.internal.model.FlushPreview;
import io.laketender.format.parquet.internal.model.FlushedFile;
import io.laketender.format.parquet.internal.model.InlinedRow;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.format.parquet.internal.model.ScalarType;
import io.laketender.format.parquet.internal.model.SortOrder;
import io.laketender.format.parquet.internal.model.ValueChangeException;
import io.laketender.format.parquet.internal.model.WriteOptions;
import io.laketender.format.parquet.internal.model.WrittenDeletes;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.format.parquet.internal.page.Footer;
import io.laketender.format.parquet.internal.page.InputFile;
import io.laketender.format.parquet.internal.source.DeleteFiles;
import io.laketender.format.parquet.internal.source.FileAccess;
import io.laketender.format.parquet.internal.source.RewriteJob;
import io.laketender.format.parquet.internal.source.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Everything that reads or writes a lake's data and delete files, through the context's store. */
public final class ParquetFiles {
  private final FileAccess access;

  /** For a lake that is not encrypted. */
  public ParquetFiles(RewriteContext context) {
    this(context, FileKeys.NONE);
  }

  public ParquetFiles(RewriteContext context, FileKeys keys) {
    access = new FileAccess(context, keys);
  }

  /**
   * Writes the inputs' live rows anew, moving encoded bytes wherever the inputs allow it.
   *
   * @throws ValueChangeException if a default or a promoted value does not survive Parquet
   */
  public List<WrittenFile> rewrite(Rewrite rewrite) {
    RewriteJob job = RewriteJob.open(access, rewrite);
    if (job.liveRows() == 0) {
      return List.of();
    }
    List<WrittenFile> written =
        ChunkRewrite.plan(access, job)
            .map(ChunkRewrite::run)
            .orElseGet(() -> SqlRewrite.run(access, job));
    long rows = written.stream().mapToLong(WrittenFile::rowCount).sum();
    if (rows != job.liveRows()) {
      throw new LaketenderException(
          "%s: %d rows were written for %d read; check the table's sort order"
              .formatted(rewrite.layout().directory(), rows, job.liveRows()));
    }
    return written;
  }

  /** Reads a new file's footer back, and throws unless every column has the rows it should. */
  public void check(WrittenFile file) {
    verify(file.location(), file.sizeBytes(), file.footerSize(), file.rowCount(), false);
  }

  /** A digest of the inputs' live rows with the ids that the rewrite must keep, in any order. */
  public String fingerprintInputs(Rewrite rewrite) {
    return Digests.of(access, rewrite, rewrite.inputs());
  }

  /** Equals {@link #fingerprintInputs} if the rewrite is right. */
  public String fingerprintOutputs(Rewrite rewrite, List<WrittenFile> outputs) {
    // No snapshot is negative, so a merged file that failed to embed them cannot pass.
    return Digests.of(
        access,
        rewrite,
        outputs.stream()
            .map(
                file ->
                    new DataFile(
                        file.location(),
                        file.sizeBytes(),
                        file.rowCount(),
                        file.rowIdStart(),
                        -1,
                        null,
                        null,
                        List.of()))
            .toList());
  }

  /**
   * Writes inlined rows, having read each value back first.
   *
   * @throws ValueChangeException before anything is stored, if a value would change
   */
  public List<FlushedFile> flush(Flush flush) {
    try (Workspace workspace = Workspace.of(access, flush.layout().directory(), 0)) {
      List<FlushedFile> files = new Flusher(workspace, flush).publish(access);
      access
          .context()
          .advance(files.stream().mapToLong(flushed -> flushed.file().rowCount()).sum());
      return files;
    }
  }

  /** Rehearses a flush in a scratch folder, without any store. */
  public static List<FlushPreview> preview(Flush flush) {
    Path temporaryFolder = Path.of(System.getProperty("java.io.tmpdir"));
    try (Workspace workspace =
        new Workspace(flush.layout().directory(), temporaryFolder, 0, /* encrypted= */ true)) {
      return new Flusher(workspace, flush).preview();
    }
  }

  /** Why {@link #flush} would throw a {@link ValueChangeException}, found without any store. */
  public static Optional<String> flushObstacle(List<Column> columns, List<InlinedRow> rows) {
    if (columns.stream()
        .flatMap(Column::leaves)
        .map(ScalarType::of)
        .noneMatch(type -> type.isLossy() || type == ScalarType.VARIANT)) {
      return Optional.empty();
    }
    Path temporaryFolder = Path.of(System.getProperty("java.io.tmpdir"));
    Layout layout =
        new Layout(
            columns, SortOrder.none(), WriteOptions.defaults(), Location.of(temporaryFolder));
    try (Workspace workspace =
        new Workspace("the inlined rows", temporaryFolder, 0, /* encrypted= */ true)) {
      Flusher unused = new Flusher(workspace, new Flush(layout, List.of(), false, rows));
      return Optional.empty();
    } catch (ValueChangeException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  public List<Deletion> readDeletes(DeleteFile file) {
    return DeleteFiles.read(access, file);
  }

  /**
   * Writes a delete file and reads it back.
   *
   * @param deletions at least one, in any order and each with a snapshot; of several for one
   *     position the earliest counts
   */
  public WrittenDeletes writeDeletes(
      Location directory, String dataFilePath, List<Deletion> deletions) {
    return DeleteFiles.write(access, directory, dataFilePath, deletions);
  }

  /**
   * Throws unless a Parquet file is as the catalog describes it.
   *
   * @param full whether to decode every value too
   */
  public void verify(
      Location location, long sizeBytes, @Nullable Long footerSize, long rowCount, boolean full) {
    ObjectStore store = access.context().store();
    requireSize(
        location,
        "it",
        store.stat(location).orElseThrow(() -> StorageException.notFound(location)).size(),
        sizeBytes);
    InputFile file = access.open(location, sizeBytes);
    requireSize(location, "its footer", Footer.read(file).requireRows(rowCount).size(), footerSize);
    if (full) {
      decode(file, workspace -> {});
    }
  }

  /** Verifies a data file in full, and that its values bear out the catalog's statistics. */
  public void verify(
      DataFile file,
      @Nullable Long footerSize,
      List<Column> columns,
      List<ClaimedStatistics> claims) {
    Location location = file.location();
    verify(location, file.sizeBytes(), footerSize, file.rowCount(), false);
    StatisticsCheck check = new StatisticsCheck(columns, claims);
    decode(
        access.open(location, file.sizeBytes()),
        workspace -> {
          if (!check.isEmpty()) {
            List<Source> sources = Source.open(access, List.of(file));
            check.run(workspace, SourceScan.of(access, workspace, columns, sources), location);
          }
        });
  }

  private void decode(InputFile file, Consumer<Workspace> afterwards) {
    Location location = file.location();
    long largestGroup =
        Footer.read(file).metadata().getRow_groups().stream()
            .mapToLong(RowGroup::getTotal_byte_size)
            .max()
            .orElse(0);
    try (Workspace workspace = Workspace.of(access, location, largestGroup)) {
      String rows = workspace.read(List.of(workspace.stage(file)));
      try {
        workspace.execute("SELECT bit_xor(hash(COLUMNS(*))) FROM " + rows);
      } catch (LaketenderException e) {
        throw String.valueOf(e.getMessage()).contains("Out of Memory")
            ? e
            : new DamagedFileException(location, "its values cannot be decoded", e);
      }
      afterwards.accept(workspace);
    }
  }

  private static void requireSize(
      Location location, String what, long actual, @Nullable Long expected) {
    if (expected != null && actual != expected) {
      throw new DamagedFileException(
          location, "%s has %d bytes, not %d".formatted(what, actual, expected));
    }
  }
}
