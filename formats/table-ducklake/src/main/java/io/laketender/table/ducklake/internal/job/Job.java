package io.laketender.table.ducklake.internal.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.model.FlushedFile;
import io.laketender.format.parquet.internal.model.HistoryFile;
import io.laketender.format.parquet.internal.model.WrittenDeletes;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The work of one task on files. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "job")
@JsonSubTypes({
  @JsonSubTypes.Type(value = FileJob.class, name = "files"),
  @JsonSubTypes.Type(value = RowFlushJob.class, name = "flush_rows"),
  @JsonSubTypes.Type(value = DeleteFlushJob.class, name = "flush_deletes")
})
public sealed interface Job permits FileJob, RowFlushJob, DeleteFlushJob {
  /**
   * The table that a job was planned on.
   *
   * @param folder tells a lake from a copy of it
   * @param metadataSchema of its catalog, if one was named
   */
  record Table(
      long id,
      String uuid,
      Location folder,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean encrypted,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String metadataSchema) {}

  /**
   * The files that a job wrote.
   *
   * @param wrappedKeys by file name, in an encrypted lake; see {@link JobKeys}
   */
  record Output(
      List<WrittenFile> rewritten,
      List<FlushedFile> flushed,
      List<WrittenDeletes> deletes,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<HistoryFile> history,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> wrappedKeys) {
    public Output {
      history = requireNonNullElse(history, List.of());
      wrappedKeys = requireNonNullElse(wrappedKeys, Map.of());
    }

    public Stream<WrittenFile> dataFiles() {
      return Stream.of(
              rewritten.stream(),
              flushed.stream().map(FlushedFile::file),
              history.stream().map(HistoryFile::file))
          .flatMap(files -> files);
    }

    public Stream<Location> locations() {
      Stream<WrittenDeletes> deleteFiles =
          Stream.of(
                  deletes.stream(),
                  flushed.stream().flatMap(file -> Stream.ofNullable(file.deletes())),
                  history.stream().map(HistoryFile::deletes))
              .flatMap(files -> files);
      return Stream.concat(
          dataFiles().map(WrittenFile::location), deleteFiles.map(WrittenDeletes::location));
    }

    Output withKeys(Map<String, String> wrapped) {
      return new Output(rewritten, flushed, deletes, history, wrapped);
    }
  }

  Table table();

  /** The data files that it reads or replaces, as they were when it was planned. */
  List<LiveFile.Witness> witnesses();

  Output write(ParquetFiles files, JobCatalog catalog);

  List<RewriteResult.NewFragment> fragments(Output output);
}
