package io.laketender.table.ducklake.internal.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.model.DatedDeletes;
import io.laketender.format.parquet.internal.model.DeleteFile;
import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.format.parquet.internal.model.WrittenDeletes;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Unites a data file's inlined deletes with its delete files, each position keeping its snapshot.
 *
 * @param deleteFileSnapshot the snapshot of those positions of the delete file that name none
 * @param surplus further delete files, which racing deletes have left
 */
public record DeleteFlushJob(
    Table table,
    LiveFile.Witness source,
    Location dataFile,
    @Nullable DeleteFile deleteFile,
    long deleteFileSnapshot,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<DatedDeletes.Dated> surplus,
    List<Deletion> inlined)
    implements Job {
  public DeleteFlushJob {
    surplus = requireNonNullElse(surplus, List.of());
  }

  public static DeleteFlushJob of(
      Table table, LiveFile.Witness source, Location dataFile, DatedDeletes deletes) {
    Optional<DatedDeletes.Dated> first = deletes.files().stream().findFirst();
    return new DeleteFlushJob(
        table,
        source,
        dataFile,
        first.map(DatedDeletes.Dated::file).orElse(null),
        first.map(DatedDeletes.Dated::snapshot).orElse(0L),
        deletes.files().stream().skip(1).toList(),
        deletes.inlined());
  }

  @Override
  public List<LiveFile.Witness> witnesses() {
    return List.of(source);
  }

  @Override
  public Output write(ParquetFiles files, JobCatalog catalog) {
    List<DatedDeletes.Dated> all = new ArrayList<>(surplus);
    if (deleteFile != null) {
      all.add(new DatedDeletes.Dated(deleteFile, deleteFileSnapshot));
    }
    WrittenDeletes written =
        files.writeDeletes(table.folder(), dataFile, new DatedDeletes(all, inlined));
    return new Output(List.of(), List.of(), List.of(written), List.of(), Map.of());
  }

  @Override
  public List<RewriteResult.NewFragment> fragments(Output output) {
    WrittenDeletes written = output.deletes().get(0);
    return List.of(
        new RewriteResult.NewFragment(
            inlined.size(), written.sizeBytes(), List.of(written.location())));
  }
}
