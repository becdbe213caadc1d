package io.laketender.table.ducklake.internal.job;

import io.laketender.core.plan.RewriteResult;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.Partition;
import java.util.List;

/** Merges data files, or rewrites them without their deleted rows. */
public record FileJob(
    Table table, Rewrite rewrite, Partition partition, List<LiveFile.Witness> sources)
    implements Job {
  @Override
  public Output write(ParquetFiles files) {
    return new Output(files.rewrite(rewrite), List.of(), List.of());
  }

  @Override
  public List<RewriteResult.NewFragment> fragments(Output output) {
    return output
        .dataFiles()
        .map(
            file ->
                new RewriteResult.NewFragment(
                    file.rowCount(), file.sizeBytes(), List.of(file.location())))
        .toList();
  }
}
