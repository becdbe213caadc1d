package io.laketender.table.ducklake.internal.commit;

import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.job.DeleteFlushJob;
import io.laketender.table.ducklake.internal.job.Job;
import java.util.Optional;

/** Puts one delete file in the place of a data file's deletes. */
record DeleteFlushEdit(DeleteFlushJob job, Job.Output output) implements Edit {
  @Override
  public Optional<String> conflict(NewSnapshot snapshot) {
    return snapshot.changeTo(job.source());
  }

  @Override
  public void apply(NewSnapshot snapshot) {
    LiveFile file = snapshot.take(job.source());
    snapshot.files().removeDeletesOf(file);
    snapshot.files().addDeleteFile(file.id(), output.deletes().get(0), null);
    // DuckDB writes deleted_from_table here, which aborts inserts yet lets a racing delete through.
    snapshot.note(Change.REWRITE_DELETE, "flushed inlined deletes");
  }
}
