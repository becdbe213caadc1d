package io.laketender.format.parquet.internal;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.format.AdjustedContext;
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
import io.laketender.format.parquet.internal.model.DatedDeletes;
import io.laketender.format.parquet.internal.model.DeleteFile;
import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.format.parquet.internal.model.Flush;
import io.laketender.format.parquet.internal.model.FlushedFile;
import io.laketender.format.parquet.internal.model.HistoryFile;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.MergeHistory;
import io.laketender.format.parquet.internal.model.OrderedRun;
import io.laketender.format.parquet.internal.model.PastFile;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.format.parquet.internal.model.SortOrder;
import io.laketender.format.parquet.internal.model.ValueChangeException;
import io.laketender.format.parquet.internal.model.WrittenDeletes;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.format.parquet.internal.page.Footer;
import io.laketender.format.parquet.internal.page.InputFile;
import io.laketender.format.parquet.internal.source.DeleteFiles;
import io.laketender.format.parquet.internal.source.FileAccess;
import io.laketender.format.parquet.internal.source.HistoryGroup;
import io.laketender.format.parquet.internal.source.RewriteJob;
import io.laketender.format.parquet.internal.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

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
    return write(RewriteJob.open(access, rewrite));
  }

  /** The same in the layout's order, in as many files as the target size asks for. */
  public List<WrittenFile> rewrite(Rewrite rewrite, OrderedRun run) {
    RewriteJob job = RewriteJob.open(access, rewrite);
    FileAccess marking =
        new FileAccess(AdjustedContext.marking(access.context(), run.mark()), access.keys());
    return job.liveRows() == 0
        ? List.of()
        : counted(job, SqlRewrite.run(marking, job, Optional.of(run)));
  }

  /** Writes the rows that a merge leaves out, and that old snapshots still read. */
  public List<HistoryFile> keepHistory(Rewrite merge, MergeHistory history) {
    Layout sorted = merge.layout();
    // In the inputs' order, by which the positions of the deletes are counted.
    Layout layout =
        new Layout(sorted.columns(), SortOrder.none(), sorted.options(), sorted.directory());
    List<HistoryFile> files = new ArrayList<>();
    for (HistoryGroup group : HistoryGroup.of(access, merge, history)) {
      WrittenFile file =
          write(new RewriteJob(Rewrite.Kind.MERGE, layout, group.sources(), null)).get(0);
      files.add(
          new HistoryFile(
              file,
              DeleteFiles.write(access, layout.directory(), file.location(), group.deletes())));
    }
    return files;
  }

  /** Writes the rows that a snapshot sees of these files anew, with their ids. */
  public List<WrittenFile> rewriteAsOf(long snapshot, Layout layout, List<PastFile> inputs) {
    List<Source> sources =
        access.readAll(
            inputs,
            input -> {
              Source source = Source.open(access, List.of(input.file())).get(0);
              RoaringBitmap seen =
                  input.lastSnapshot() <= snapshot
                      ? RoaringBitmap.bitmapOfRange(0, input.file().rowCount())
                      : RoaringBitmap.or(
                          source.rowsBySnapshot().headMap(snapshot, true).values().iterator());
              return source.keeping(
                  RoaringBitmap.andNot(
                      seen, DeleteFiles.read(access, input.deletes()).positionsUpTo(snapshot)));
            });
    return write(new RewriteJob(Rewrite.Kind.DROP_DELETED, layout, sources, null));
  }

  /** How many of a file's rows each snapshot added. */
  public Map<Long, Long> countRows(DataFile file) {
    return Source.open(access, List.of(file)).get(0).rowsBySnapshot().entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, rows -> rows.getValue().getLongCardinality()));
  }

  /** How many rows each snapshot deleted. */
  public Map<Long, Long> countDeletes(DatedDeletes deletes) {
    return DeleteFiles.read(access, deletes).counts();
  }

  /** Reads a new file's footer back, and throws unless every column has the rows it should. */
  public void check(WrittenFile file) {
    verify(file.location(), file.sizeBytes(), file.footerSize(), file.rowCount(), false);
  }

  /** A digest of the inputs' live rows with the ids that the rewrite must keep, in any order. */
  public String fingerprintInputs(Rewrite rewrite) {
    return Digests.of(access, rewrite, Source.open(access, rewrite.inputs()));
  }

  /** The same digest of the rows that {@link #keepHistory} writes. */
  public String fingerprintHistory(Rewrite merge, MergeHistory history) {
    return Digests.of(
        access,
        merge,
        HistoryGroup.of(access, merge, history).stream()
            .flatMap(group -> group.sources().stream())
            .toList());
  }

  /** Equals {@link #fingerprintInputs} if the rewrite is right. */
  public String fingerprintOutputs(Rewrite rewrite, List<WrittenFile> outputs) {
    // No snapshot is negative, so a merged file that failed to embed them cannot pass.
    return Digests.of(
        access,
        rewrite,
        Source.open(
            access,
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
                .toList()));
  }

  /**
   * Writes inlined rows, having read each value back first.
   *
   * @throws ValueChangeException before anything is stored, if a value would change
   */
  public List<FlushedFile> flush(Flush flush) {
    try (Workspace workspace = Workspace.forFlush(access, flush.layout().directory())) {
      List<FlushedFile> files = new Flusher(workspace, flush).publish(access);
      access
          .context()
          .advance(files.stream().mapToLong(flushed -> flushed.file().rowCount()).sum());
      return files;
    }
  }

  public List<Deletion> readDeletes(DeleteFile file) {
    List<Deletion> deletions = new ArrayList<>();
    DeleteFiles.read(
        access, file, (position, snapshot) -> deletions.add(new Deletion(position, snapshot)));
    return deletions;
  }

  /**
   * Writes one delete file for at least one deletion, and reads it back. Of several deletions of
   * one position the earliest counts.
   */
  public WrittenDeletes writeDeletes(Location directory, Location dataFile, DatedDeletes deletes) {
    return DeleteFiles.write(access, directory, dataFile, DeleteFiles.read(access, deletes));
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

  private List<WrittenFile> write(RewriteJob job) {
    if (job.liveRows() == 0) {
      return List.of();
    }
    return counted(
        job,
        ChunkRewrite.plan(access, job)
            .map(ChunkRewrite::run)
            .orElseGet(() -> SqlRewrite.run(access, job, Optional.empty())));
  }

  private static List<WrittenFile> counted(RewriteJob job, List<WrittenFile> written) {
    long rows = written.stream().mapToLong(WrittenFile::rowCount).sum();
    if (rows != job.liveRows()) {
      throw new LaketenderException(
          "%s: %d rows were written for %d read; check the table's sort order"
              .formatted(job.layout().directory(), rows, job.liveRows()));
    }
    return written;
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
