package io.laketender.table.ducklake.internal.job;

import io.laketender.core.plan.RewriteResult;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.model.Flush;
import io.laketender.format.parquet.internal.model.FlushPreview;
import io.laketender.format.parquet.internal.model.InlinedRow;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.PartitionKey;
import io.laketender.format.parquet.internal.model.WrittenDeletes;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves the rows of one inlined table into files, ended rows included.
 *
 * @param readSnapshot rows that are added after this one stay inlined
 */
public record RowFlushJob(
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

  public List<FlushPreview> preview() {
    return ParquetFiles.preview(flush());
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
}
