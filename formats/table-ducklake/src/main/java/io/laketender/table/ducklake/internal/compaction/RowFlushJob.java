package io.laketender.table.ducklake.internal.compaction;

import io.laketender.core.plan.RewriteResult;
import io.laketender.format.parquet.internal.Flush;
import io.laketender.format.parquet.internal.FlushPreview;
import io.laketender.format.parquet.internal.FlushedFile;
import io.laketender.format.parquet.internal.InlinedRow;
import io.laketender.format.parquet.internal.Layout;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.PartitionKey;
import io.laketender.format.parquet.internal.WrittenDeletes;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves the rows of one inlined table into files, ended rows included.
 *
 * @param readSnapshot rows that are added after this one stay inlined
 */
record RowFlushJob(
    Table table,
    InlinedTable source,
    long readSnapshot,
    Layout layout,
    @Nullable Long partitionId,
    List<PartitionKey> partitionKeys,
    boolean partitionFolders,
    List<InlinedRow> rows)
    implements Job {

  @Override
  public Output write(ParquetFiles files) {
    return new Output(List.of(), files.flush(flush()), List.of());
  }

  List<FlushPreview> preview() {
    return FlushPreview.of(flush());
  }

  private Flush flush() {
    return new Flush(layout, partitionKeys, partitionFolders, rows);
  }

  @Override
  public List<RewriteResult.NewFragment> fragments(Output output) {
    return output.flushed().stream()
        .map(
            flushed ->
                new RewriteResult.NewFragment(
                    flushed.file().rowCount(),
                    flushed.file().sizeBytes(),
                    Stream.concat(
                            Stream.of(flushed.file().location()),
                            Stream.ofNullable(flushed.deletes()).map(WrittenDeletes::location))
                        .toList()))
        .toList();
  }

  /** Inlined rows only ever end or leave, so equal counts mean equal rows. */
  @Override
  public Optional<String> conflict(NewSnapshot snapshot) {
    long ended = rows.stream().filter(row -> row.endSnapshot() != null).count();
    boolean unchanged =
        InlinedTable.of(snapshot.sql(), table.id()).contains(source)
            && source
                .tally(snapshot.sql(), readSnapshot)
                .equals(new InlinedTable.Tally(rows.size(), ended));
    return unchanged
        ? Optional.empty()
        : Optional.of("inlined rows were deleted or flushed meanwhile");
  }

  @Override
  public void apply(Output output, NewSnapshot snapshot) {
    for (FlushedFile flushed : output.flushed()) {
      long id =
          snapshot
              .files()
              .addDataFile(
                  flushed.file(),
                  new Partition(partitionId, flushed.partitionValues()),
                  flushed.firstSnapshot(),
                  flushed.lastSnapshot());
      if (flushed.deletes() != null) {
        snapshot.files().addDeleteFile(id, flushed.deletes());
      }
    }
    source.deleteUpTo(snapshot.sql(), readSnapshot);
    snapshot.note(Change.INLINE_FLUSH);
    if (snapshot.settings().allowsNewSchemaVersion()) {
      dropSupersededTables(snapshot);
    }
  }

  private void dropSupersededTables(NewSnapshot snapshot) {
    List<InlinedTable> tables = InlinedTable.of(snapshot.sql(), table.id());
    for (InlinedTable superseded : tables.subList(0, tables.size() - 1)) {
      if (superseded.tally(snapshot.sql(), Long.MAX_VALUE).rows() == 0) {
        superseded.drop(snapshot.sql());
        snapshot.invalidateCachedSchemas();
      }
    }
  }
}
