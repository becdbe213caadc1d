package io.laketender.table.ducklake.internal.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.laketender.core.plan.RewriteResult;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.Flush;
import io.laketender.format.parquet.internal.model.FlushPreview;
import io.laketender.format.parquet.internal.model.InlinedRow;
import io.laketender.format.parquet.internal.model.InlinedRows;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.PartitionKey;
import io.laketender.format.parquet.internal.model.WrittenDeletes;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves the rows of one inlined table into files, ended rows included.
 *
 * @param readSnapshot rows that are added after this one stay inlined
 * @param deletesInlinable whether the table of inlined deletes existed at that snapshot
 * @param forecast the files that a dry run expects
 */
@JsonIgnoreProperties("rows") // The first release put them into the task.
public record RowFlushJob(
    Table table,
    InlinedTable source,
    long readSnapshot,
    Layout layout,
    @Nullable Long partitionId,
    List<PartitionKey> partitionKeys,
    boolean partitionFolders,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean deletesInlinable,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<FlushPreview> forecast)
    implements Job {
  public RowFlushJob {
    forecast = requireNonNullElse(forecast, List.of());
  }

  @Override
  public List<LiveFile.Witness> witnesses() {
    return List.of();
  }

  @Override
  public Output write(ParquetFiles files, JobCatalog catalog) {
    Flush flush = flush(rows(catalog, layout.columns(), Long.MAX_VALUE));
    return new Output(List.of(), files.flush(flush), List.of(), List.of(), Map.of());
  }

  public Flush flush(InlinedRows rows) {
    return new Flush(layout, partitionKeys, partitionFolders, rows);
  }

  /** Some columns of at most so many rows. There are none if another client has flushed them. */
  public InlinedRows rows(JobCatalog catalog, List<Column> columns, long limit) {
    return new InlinedRows() {
      @Override
      public void forEach(Consumer<InlinedRow> consumer) {
        ifListed(catalog, sql -> source.forEachRow(sql, columns, readSnapshot, limit, consumer));
      }

      @Override
      public boolean exportTo(Path file) {
        AtomicBoolean written = new AtomicBoolean();
        ifListed(
            catalog,
            sql -> written.set(source.exportRows(sql, columns, readSnapshot, limit, file)));
        return written.get();
      }
    };
  }

  public RowFlushJob withForecast(List<FlushPreview> files) {
    return new RowFlushJob(
        table,
        source,
        readSnapshot,
        layout,
        partitionId,
        partitionKeys,
        partitionFolders,
        deletesInlinable,
        files);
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

  private void ifListed(JobCatalog catalog, Consumer<Sql> work) {
    catalog.read(
        table,
        sql -> {
          if (InlinedTable.of(sql, table.id()).contains(source)) {
            work.accept(sql);
          }
        });
  }
}
