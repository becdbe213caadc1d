package io.laketender.table.ducklake.internal.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.model.HistoryFile;
import io.laketender.format.parquet.internal.model.MergeHistory;
import io.laketender.format.parquet.internal.model.OrderedRun;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Merges data files, or rewrites them without their deleted rows.
 *
 * @param history null unless a merge's inputs have deleted rows
 * @param schemaSnapshot the first of the schema that a merge writes. A merged file begins no
 *     earlier, since no snapshot from before is left if it has older rows
 * @param run null unless the rows are put in order across files
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record FileJob(
    Table table,
    Rewrite rewrite,
    Partition partition,
    List<LiveFile.Witness> sources,
    @Nullable MergeHistory history,
    @Nullable Long schemaSnapshot,
    @Nullable OrderedRun run)
    implements Job {
  @Override
  public List<LiveFile.Witness> witnesses() {
    return sources;
  }

  @Override
  public Output write(ParquetFiles files, JobCatalog catalog) {
    return new Output(
        run == null ? files.rewrite(rewrite) : files.rewrite(rewrite, run),
        List.of(),
        List.of(),
        history == null ? List.of() : files.keepHistory(rewrite, history),
        Map.of());
  }

  /** The files of a merge's history belong to its first fragment. */
  @Override
  public List<RewriteResult.NewFragment> fragments(Output output) {
    long historyBytes = output.history().stream().mapToLong(file -> file.file().sizeBytes()).sum();
    List<Location> historyFiles =
        output.history().stream()
            .flatMap(file -> Stream.of(file.file().location(), file.deletes().location()))
            .toList();
    List<RewriteResult.NewFragment> fragments = new ArrayList<>();
    for (WrittenFile file : output.rewritten()) {
      boolean first = fragments.isEmpty();
      fragments.add(
          new RewriteResult.NewFragment(
              file.rowCount(),
              file.sizeBytes() + (first ? historyBytes : 0),
              Stream.concat(Stream.of(file.location()), historyFiles.stream().filter(any -> first))
                  .toList()));
    }
    return fragments;
  }

  String fingerprintInputs(ParquetFiles files) {
    return files.fingerprintInputs(rewrite)
        + (history == null ? "" : "/" + files.fingerprintHistory(rewrite, history));
  }

  String fingerprint(Output output, ParquetFiles files) {
    List<WrittenFile> ended = output.history().stream().map(HistoryFile::file).toList();
    return files.fingerprintOutputs(rewrite, output.rewritten())
        + (history == null ? "" : "/" + files.fingerprintOutputs(rewrite, ended));
  }
}
