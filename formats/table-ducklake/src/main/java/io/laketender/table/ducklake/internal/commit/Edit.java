package io.laketender.table.ducklake.internal.commit;

import io.laketender.table.ducklake.internal.job.DeleteFlushJob;
import io.laketender.table.ducklake.internal.job.FileJob;
import io.laketender.table.ducklake.internal.job.Job;
import io.laketender.table.ducklake.internal.job.RowFlushJob;
import java.util.Optional;

/** What one finished job changes in the catalog. */
interface Edit {
  static Edit of(Job job, Job.Output output) {
    if (job instanceof FileJob files) {
      return new FileEdit(files, output);
    }
    return job instanceof RowFlushJob rows
        ? new RowFlushEdit(rows, output)
        : new DeleteFlushEdit((DeleteFlushJob) job, output);
  }

  /** What has happened to the job's inputs since it was planned, if anything. */
  Optional<String> conflict(NewSnapshot snapshot);

  void apply(NewSnapshot snapshot);
}
