package io.laketender.table.ducklake.internal.compaction;

import io.laketender.core.plan.RewriteResult;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.Rewrite;
import java.util.List;
import java.util.Optional;

/** Merges data files, or rewrites them without their deleted rows. */
record FileJob(Table table, Rewrite rewrite, Partition partition, List<LiveFile.Witness> sources)
    implements Job {
  @Override
  public Output write(ParquetFiles files) {
    return new Output(files.rewrite(rewrite), List.of(), List.of());
  }

  @Override
  public List<RewriteResult.NewFragment> fragments(Output output) {
    return output
        .dataFiles()
        .map(
            file ->
                new RewriteResult.NewFragment(
                    file.rowCount(), file.sizeBytes(), List.of(file.location())))
        .toList();
  }

  @Override
  public Optional<String> conflict(NewSnapshot snapshot) {
    return sources.stream().flatMap(source -> snapshot.changeTo(source).stream()).findFirst();
  }

  @Override
  public void apply(Output output, NewSnapshot snapshot) {
    List<LiveFile> inputs = sources.stream().map(snapshot::take).toList();
    if (rewrite.kind() == Rewrite.Kind.MERGE) {
      replaceInEverySnapshot(inputs, output, snapshot);
    } else {
      replaceFromNowOn(inputs, output, snapshot);
    }
  }

  private void replaceInEverySnapshot(List<LiveFile> inputs, Output output, NewSnapshot snapshot) {
    long first =
        inputs.stream().mapToLong(input -> input.row().lifetime().begin()).min().orElseThrow();
    long last = inputs.stream().mapToLong(input -> input.row().lastSnapshot()).max().orElseThrow();
    output.dataFiles().forEach(file -> snapshot.files().addDataFile(file, partition, first, last));
    inputs.forEach(input -> snapshot.files().remove(input.row()));
    snapshot.note(Change.MERGE_ADJACENT);
  }

  private void replaceFromNowOn(List<LiveFile> inputs, Output output, NewSnapshot snapshot) {
    output
        .dataFiles()
        .forEach(file -> snapshot.files().addDataFile(file, partition, snapshot.id(), null));
    inputs.forEach(snapshot.files()::end);
    snapshot.note(Change.REWRITE_DELETE);
  }
}
