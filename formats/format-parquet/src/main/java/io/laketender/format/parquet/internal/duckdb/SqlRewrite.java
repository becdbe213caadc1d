package io.laketender.format.parquet.internal.duckdb;

import io.laketender.core.format.RewriteContext;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.OrderedRun;
import io.laketender.format.parquet.internal.model.ScalarType;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.format.parquet.internal.source.FileAccess;
import io.laketender.format.parquet.internal.source.RewriteJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The general path: a rewrite in DuckDB, which sorts, casts, fills in defaults and maps names. */
public final class SqlRewrite {
  private SqlRewrite() {}

  public static List<WrittenFile> run(FileAccess access, RewriteJob job, Optional<OrderedRun> run) {
    Layout layout = job.layout();
    long fileBytes = run.isPresent() ? Long.MAX_VALUE : job.fileBytes();
    // Only one thread can write where DuckDB starts new files, so it gets all of the memory.
    int threads = fileBytes == Long.MAX_VALUE ? access.context().threads() : 1;
    RewriteContext context = access.context();
    long memory =
        layout.sortOrder().keys().isEmpty() ? context.memoryLimit() : context.sortMemory();
    try (Workspace workspace =
        SourceScan.workspace(access, layout.directory(), job.sources(), threads, memory)) {
      String rows = SourceScan.of(access, workspace, layout.columns(), job.sources());
      long bytesPerRow =
          SourceScan.bytesPerRow(job.sources()) + (long) Long.BYTES * job.embedded().size();
      var request =
          new StagedOutput.Request(
              layout,
              job.embedded(),
              rows,
              // A sort carries the row ids anyway, and is faster with no other column to compare.
              run.isPresent()
                  ? Sql.working(EmbeddedColumn.ROW_ID.column())
                  : SourceScan.INPUT_ORDER,
              job.liveRows(),
              bytesPerRow,
              fileBytes);
      List<StagedOutput> outputs =
          run.map(order -> OrderedFiles.write(workspace, request, order, storedBytes(job)))
              .orElseGet(() -> StagedOutput.write(workspace, request));
      List<Column> lossy =
          layout.columns().stream()
              .filter(column -> column.leaves().anyMatch(leaf -> ScalarType.of(leaf).isLossy()))
              .toList();
      if (!lossy.isEmpty()) {
        Digests.requireSame(
            workspace,
            lossy,
            job.embedded(),
            rows,
            StagedOutput.scan(workspace, outputs, request.columns()));
      }
      List<WrittenFile> written = new ArrayList<>();
      for (StagedOutput output : outputs) {
        written.add(output.publish(workspace, access, layout.directory(), job.rowIdStart()));
        access.context().advance(output.rows());
      }
      return written;
    }
  }

  /**
   * An estimate of the output's size. Row ids that have lost their order take about four bytes
   * each.
   */
  private static double storedBytes(RewriteJob job) {
    return job.sources().stream()
        .mapToDouble(
            source ->
                source.liveRows()
                    * ((double) source.file().sizeBytes() / Math.max(1, source.file().rowCount())
                        + (source.shape().leafOf(EmbeddedColumn.ROW_ID).isPresent()
                            ? 0
                            : Integer.BYTES)))
        .sum();
  }
}
