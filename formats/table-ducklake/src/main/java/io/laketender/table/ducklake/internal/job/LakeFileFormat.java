package io.laketender.table.ducklake.internal.job;

import io.laketender.core.format.FileFormat;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.ParquetFiles;

/** Runs jobs on Parquet files. It never touches the catalog. */
public final class LakeFileFormat implements FileFormat {
  @Override
  public String name() {
    return "ducklake";
  }

  @Override
  public RewriteResult rewrite(RewriteTask task, RewriteContext context) {
    Job job = Payloads.job(task);
    Job.Output output = job.write(new ParquetFiles(context));
    return new RewriteResult(task, job.fragments(output), Payloads.write(output));
  }

  @Override
  public Location outputFolder(RewriteTask task) {
    return Payloads.job(task).table().folder();
  }

  @Override
  public void check(RewriteResult result, RewriteContext context) {
    Payloads.output(result).dataFiles().forEach(new ParquetFiles(context)::check);
  }

  /** A flush compares its rows as part of writing them, so its digest is only their number. */
  @Override
  public String fingerprintSources(RewriteTask task, RewriteContext context) {
    return Payloads.job(task) instanceof FileJob job
        ? new ParquetFiles(context).fingerprintInputs(job.rewrite())
        : String.valueOf(task.liveRows());
  }

  @Override
  public String fingerprintOutput(RewriteResult result, RewriteContext context) {
    return Payloads.job(result.task()) instanceof FileJob job
        ? new ParquetFiles(context)
            .fingerprintOutputs(job.rewrite(), Payloads.output(result).rewritten())
        : String.valueOf(
            result.fragments().stream().mapToLong(RewriteResult.NewFragment::rows).sum());
  }
}
