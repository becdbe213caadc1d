package io.laketender.table.ducklake.internal.snapshot;

import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Options;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.time.Instant;

/**
 * The files that a merge may take, by when they entered the lake. An expired snapshot has no time
 * any more, and counts as older than the next that is left.
 *
 * @param first the first snapshot whose files are new enough
 * @param end the first whose files are too new
 */
record MergeWindow(long first, long end) {
  static MergeWindow of(Sql sql, Options options, Instant now) {
    return new MergeWindow(
        options
            .get(DuckLakeOptions.NEWER_THAN)
            .map(cutoff -> firstSince(sql, cutoff, now))
            .orElse(0L),
        options
            .get(DuckLakeOptions.MERGE_OLDER_THAN)
            .map(cutoff -> firstSince(sql, cutoff, now))
            .orElse(Long.MAX_VALUE));
  }

  boolean includes(DataFileRow file) {
    return first <= file.lifetime().begin() && file.lifetime().begin() < end;
  }

  private static long firstSince(Sql sql, Cutoff cutoff, Instant now) {
    Instant moment = cutoff.resolve(now);
    return SnapshotRow.all(sql).stream()
        .filter(snapshot -> !snapshot.time().isBefore(moment))
        .mapToLong(SnapshotRow::id)
        .findFirst()
        .orElse(Long.MAX_VALUE);
  }
}
