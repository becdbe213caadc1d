package io.laketender.table.ducklake.internal.job;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.model.FlushedFile;
import io.laketender.format.parquet.internal.model.WrittenDeletes;
import io.laketender.format.parquet.internal.model.WrittenFile;
import java.util.List;
import java.util.stream.Stream;

/** The work of one task on files. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "job")
@JsonSubTypes({
  @JsonSubTypes.Type(value = FileJob.class, name = "files"),
  @JsonSubTypes.Type(value = RowFlushJob.class, name = "flush_rows"),
  @JsonSubTypes.Type(value = DeleteFlushJob.class, name = "flush_deletes")
})
public sealed interface Job permits FileJob, RowFlushJob, DeleteFlushJob {
  /** The table that a job was planned on; the folder tells a lake from a copy of it. */
  record Table(long id, String uuid, Location folder) {}

  /** The files that a job wrote. */
  record Output(
      List<WrittenFile> rewritten, List<FlushedFile> flushed, List<WrittenDeletes> deletes) {
    public Stream<WrittenFile> dataFiles() {
      return Stream.concat(rewritten.stream(), flushed.stream().map(FlushedFile::file));
    }

    public Stream<Location> locations() {
      return Stream.concat(
          dataFiles().map(WrittenFile::location), deletes.stream().map(WrittenDeletes::location));
    }
  }

  Table table();

  Output write(ParquetFiles files);

  List<RewriteResult.NewFragment> fragments(Output output);
}
