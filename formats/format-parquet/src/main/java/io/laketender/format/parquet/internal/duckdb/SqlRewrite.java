package io.laketender.format.parquet.internal.duckdb;

import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.ScalarType;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.format.parquet.internal.source.FileAccess;
import io.laketender.format.parquet.internal.source.RewriteJob;
import java.util.ArrayList;
import java.util.List;

/** The general path: a rewrite in DuckDB, which sorts, casts, fills in defaults and maps names. */
public final class SqlRewrite {
  private SqlRewrite() {}

  public static List<WrittenFile> run(FileAccess access, RewriteJob job) {
    Layout layout = job.layout();
    try (Workspace workspace = SourceScan.workspace(access, layout.directory(), job.sources())) {
      String rows = SourceScan.of(access, workspace, layout.columns(), job.sources());
      long bytesPerRow =
          SourceScan.bytesPerRow(job.sources()) + (long) Long.BYTES * job.embedded().size();
      var request =
          new StagedOutput.Request(
              layout,
              job.embedded(),
              rows,
              SourceScan.INPUT_ORDER,
              job.liveRows(),
              bytesPerRow,
              job.fileBytes());
      List<StagedOutput> outputs = StagedOutput.write(workspace, request);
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
}
