package io.laketender.table.ducklake.internal.snapshot;

import io.laketender.format.parquet.internal.FlushRehearsal;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.FlushPreview;
import io.laketender.format.parquet.internal.model.InlinedRows;
import io.laketender.table.ducklake.internal.catalog.InlinedDeletes;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.StoredOptions;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import io.laketender.table.ducklake.internal.job.JobCatalog;
import io.laketender.table.ducklake.internal.job.RowFlushJob;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The flush of one inlined table, as far as it is planned without loading its rows.
 *
 * @param obstacle why it cannot be done, if so
 */
record InlinedFlush(RowFlushJob job, InlinedTable.Tally tally, Optional<String> obstacle) {
  /** A forecast rehearses the flush of so many rows, and takes the rest to be alike. */
  private static final int SAMPLE_ROWS = 1000;

  private static final int SMALLEST_ROW_GROUP = 2048;

  /** Empty if the inlined table has no rows. */
  static Optional<InlinedFlush> plan(Sql sql, TableState state, InlinedTable source) {
    InlinedTable.Tally tally = source.tally(sql, state.snapshot());
    if (tally.rows() == 0) {
      return Optional.empty();
    }
    long schemaSnapshot = state.definition().startOfVersion(source.schemaVersion());
    Optional<TableDefinition.Partitioning> partitioning =
        state.definition().partitioningAt(schemaSnapshot);
    RowFlushJob job =
        new RowFlushJob(
            state.identity(),
            source,
            state.snapshot(),
            state.layout(schemaSnapshot, state.folder()),
            partitioning.map(TableDefinition.Partitioning::id).orElse(null),
            partitioning.map(TableDefinition.Partitioning::keys).orElse(List.of()),
            // The name of a partition's folder would give its values away.
            state
                .settings()
                .get(StoredOptions.HIVE_FILE_PATTERN, state.table())
                .orElse(!state.settings().isEncrypted()),
            InlinedDeletes.exist(sql, state.table().id()),
            List.of());
    return Optional.of(
        new InlinedFlush(
            job,
            tally,
            source.holdsExactly(sql, job.layout().columns())
                ? Optional.empty()
                : Optional.of(source.name() + " does not have the columns of its schema version")));
  }

  /** Looks for values that Parquet would change, in the few columns that can have any. */
  InlinedFlush checked(Lake lake) {
    List<Column> columns =
        job.layout().columns().stream().filter(FlushRehearsal::mayChange).toList();
    if (obstacle.isPresent() || columns.isEmpty()) {
      return this;
    }
    InlinedRows rows = job.rows(JobCatalog.of(lake), columns, Long.MAX_VALUE);
    return new InlinedFlush(
        job, tally, rehearsal(lake).obstacle(job.table().folder(), columns, rows));
  }

  InlinedFlush withForecast(Lake lake) {
    if (obstacle.isPresent()) {
      return this;
    }
    InlinedRows sample = job.rows(JobCatalog.of(lake), job.layout().columns(), SAMPLE_ROWS);
    double scale = Math.max(1, (double) tally.rows() / SAMPLE_ROWS);
    List<FlushPreview> files =
        rehearsal(lake).preview(job.flush(sample)).stream()
            .flatMap(file -> scaled(file, scale))
            .toList();
    return new InlinedFlush(job.withForecast(files), tally, obstacle);
  }

  private Stream<FlushPreview> scaled(FlushPreview file, double scale) {
    long parts =
        scale == 1
            ? 1
            : (long) Math.ceil(file.sizeBytes() * scale / job.layout().options().targetFileBytes());
    // DuckDB ends a file only between row groups.
    parts = Math.min(parts, (long) Math.ceil(file.rows() * scale / SMALLEST_ROW_GROUP));
    double share = scale / parts;
    FlushPreview part =
        new FlushPreview(
            file.partitionValues(),
            Math.round(file.rows() * share),
            Math.round(file.endedRows() * share),
            Math.round(file.sizeBytes() * share),
            file.firstSnapshot());
    return Stream.generate(() -> part).limit(parts);
  }

  private FlushRehearsal rehearsal(Lake lake) {
    return new FlushRehearsal(lake.temporaryFolder(), job.table().encrypted());
  }
}
