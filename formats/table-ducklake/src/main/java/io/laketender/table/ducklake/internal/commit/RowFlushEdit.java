package io.laketender.table.ducklake.internal.commit;

import static java.util.Objects.requireNonNull;

import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.format.parquet.internal.model.FlushedFile;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.table.ducklake.internal.catalog.InlinedDeletes;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.Lifetime;
import io.laketender.table.ducklake.internal.catalog.Partition;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import io.laketender.table.ducklake.internal.job.Job;
import io.laketender.table.ducklake.internal.job.RowFlushJob;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Puts files in the place of inlined rows. Rows that have ended since the flush read them get an
 * inlined delete from their file, so a row that is updated all the time holds nothing up.
 */
record RowFlushEdit(RowFlushJob job, Job.Output output) implements Edit {
  /** No row is ever added to a past snapshot, so equal counts mean equal rows. */
  @Override
  public Optional<String> conflict(NewSnapshot snapshot) {
    Sql sql = snapshot.sql();
    long written = output.dataFiles().mapToLong(WrittenFile::rowCount).sum();
    if (written == 0
        || !InlinedTable.of(sql, job.table().id()).contains(job.source())
        || job.source().tally(sql, job.readSnapshot()).rows() != written) {
      return Optional.of("inlined rows were flushed or expired meanwhile");
    }
    if (job.source().endedAfter(sql, job.readSnapshot()).isEmpty()
        || (job.deletesInlinable()
            && output.flushed().stream().allMatch(file -> file.liveRows() != null))) {
      return Optional.empty();
    }
    // An attached DuckDB remembers up to which snapshot that table was absent, and would miss these
    // deletes there. Made now, it serves the next attempt.
    InlinedDeletes.create(sql, job.table().id());
    return Optional.of("inlined rows were deleted meanwhile");
  }

  @Override
  public void apply(NewSnapshot snapshot) {
    Map<Long, Long> endedSince = job.source().endedAfter(snapshot.sql(), job.readSnapshot());
    for (FlushedFile flushed : output.flushed()) {
      long id =
          snapshot
              .files()
              .addDataFile(
                  flushed.file(),
                  new Partition(job.partitionId(), flushed.partitionValues()),
                  new Lifetime(flushed.firstSnapshot(), null),
                  flushed.lastSnapshot());
      if (flushed.deletes() != null) {
        snapshot.files().addDeleteFile(id, flushed.deletes(), null);
      }
      if (!endedSince.isEmpty()) {
        List<Deletion> late =
            requireNonNull(flushed.liveRows()).locate(flushed.file().rowCount(), endedSince);
        InlinedDeletes.add(snapshot.sql(), job.table().id(), id, late);
      }
    }
    job.source().deleteUpTo(snapshot.sql(), job.readSnapshot());
    snapshot.note(Change.INLINE_FLUSH, "flushed inlined rows");
  }
}
