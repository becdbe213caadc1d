package io.laketender.table.ducklake.internal.job;

import static java.util.Objects.requireNonNull;

import io.laketender.core.LaketenderException;
import io.laketender.core.format.FileFormat;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.crypto.FileKeys;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/**
 * Runs jobs on Parquet files. Only a flush of rows, or a job in an encrypted lake, reads the
 * catalog.
 */
public record LakeFileFormat(JobCatalog catalog) implements FileFormat {
  @Override
  public String name() {
    return "ducklake";
  }

  @Override
  public RewriteResult rewrite(RewriteTask task, RewriteContext context) {
    Job job = Payloads.job(task);
    Job.Output output;
    if (job.table().encrypted()) {
      JobKeys jobKeys = keys(job).orElseThrow(() -> overtaken(task));
      FileKeys keys = jobKeys.ofInputs();
      output = jobKeys.wrap(job.write(new ParquetFiles(context, keys), catalog), keys);
    } else {
      output = job.write(new ParquetFiles(context), catalog);
    }
    return new RewriteResult(task, job.fragments(output), Payloads.write(output));
  }

  @Override
  public boolean needsOpenTable(RewriteTask task) {
    Job job = Payloads.job(task);
    return job.table().encrypted() || job instanceof RowFlushJob;
  }

  @Override
  public Location outputFolder(RewriteTask task) {
    return Payloads.job(task).table().folder();
  }

  /** A result whose keys cannot be had is left to the commit, which cannot apply it either. */
  @Override
  public void check(RewriteResult result, RewriteContext context) {
    Job job = Payloads.job(result.task());
    Job.Output output = Payloads.output(result);
    Optional<FileKeys> keys =
        job.table().encrypted()
            ? keys(job)
                .filter(known -> known.canUnwrap(output))
                .map(known -> known.ofInputsAnd(output))
            : Optional.of(FileKeys.NONE);
    keys.ifPresent(known -> output.dataFiles().forEach(new ParquetFiles(context, known)::check));
  }

  /** A flush compares its rows as part of writing them, so it has no digest. */
  @Override
  public String fingerprintSources(RewriteTask task, RewriteContext context) {
    return Payloads.job(task) instanceof FileJob job
        ? job.fingerprintInputs(files(task, job, context, JobKeys::ofInputs))
        : "";
  }

  @Override
  public String fingerprintOutput(RewriteResult result, RewriteContext context) {
    Job.Output output = Payloads.output(result);
    return Payloads.job(result.task()) instanceof FileJob job
        ? job.fingerprint(
            output, files(result.task(), job, context, keys -> keys.ofInputsAnd(output)))
        : "";
  }

  private ParquetFiles files(
      RewriteTask task, Job job, RewriteContext context, Function<JobKeys, FileKeys> choice) {
    return new ParquetFiles(
        context,
        job.table().encrypted()
            ? keys(job).map(choice).orElseThrow(() -> overtaken(task))
            : FileKeys.NONE);
  }

  private Optional<JobKeys> keys(Job job) {
    AtomicReference<Optional<JobKeys>> keys = new AtomicReference<>(Optional.empty());
    catalog.read(job.table(), sql -> keys.set(JobKeys.read(sql, job)));
    return requireNonNull(keys.get());
  }

  private static LaketenderException overtaken(RewriteTask task) {
    return new LaketenderException(
        task.table()
            + ": another client has replaced an input of the task, and its key with it; run again");
  }
}
