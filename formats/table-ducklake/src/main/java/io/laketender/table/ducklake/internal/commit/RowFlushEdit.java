package io.laketender.table.ducklake.internal.commit;

import io.laketender.format.parquet.internal.model.FlushedFile;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.Partition;
import io.laketender.table.ducklake.internal.job.Job;
import io.laketender.table.ducklake.internal.job.RowFlushJob;
import java.util.Optional;

/** Puts files in the place of inlined rows. */
record RowFlushEdit(RowFlushJob job, Job.Output output) implements Edit {
  /** Inlined rows only ever end or leave, so equal counts mean equal job.rows(). */
  @Override
  public Optional<String> conflict(NewSnapshot snapshot) {
    long ended = job.rows().stream().filter(row -> row.endSnapshot() != null).count();
    boolean unchanged =
        InlinedTable.of(snapshot.sql(), job.table().id()).contains(job.source())
            && job.source()
                .tally(snapshot.sql(), job.readSnapshot())
                .equals(new InlinedTable.Tally(job.rows().size(), ended));
    return unchanged
        ? Optional.empty()
        : Optional.of("inlined rows were deleted or flushed meanwhile");
  }

  @Override
  public void apply(NewSnapshot snapshot) {
    for (FlushedFile flushed : output.flushed()) {
      long id =
          snapshot
              .files()
              .addDataFile(
                  flushed.file(),
                  new Partition(job.partitionId(), flushed.partitionValues()),
                  flushed.firstSnapshot(),
                  flushed.lastSnapshot());
      if (flushed.deletes() != null) {
        snapshot.files().addDeleteFile(id, flushed.deletes());
      }
    }
    job.source().deleteUpTo(snapshot.sql(), job.readSnapshot());
    snapshot.note(Change.INLINE_FLUSH, "flushed inlined rows");
  }
}
