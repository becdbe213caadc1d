package io.laketender.table.ducklake.internal.commit;

import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.job.FileJob;
import io.laketender.table.ducklake.internal.job.Job;
import java.util.List;
import java.util.Optional;

/** Puts merged or rewritten files in the place of their inputs. */
record FileEdit(FileJob job, Job.Output output) implements Edit {
  @Override
  public Optional<String> conflict(NewSnapshot snapshot) {
    return job.sources().stream().flatMap(source -> snapshot.changeTo(source).stream()).findFirst();
  }

  @Override
  public void apply(NewSnapshot snapshot) {
    List<LiveFile> inputs = job.sources().stream().map(snapshot::take).toList();
    if (job.rewrite().kind() == Rewrite.Kind.MERGE) {
      replaceInEverySnapshot(inputs, snapshot);
    } else {
      replaceFromNowOn(inputs, snapshot);
    }
  }

  private void replaceInEverySnapshot(List<LiveFile> inputs, NewSnapshot snapshot) {
    long first =
        inputs.stream().mapToLong(input -> input.row().lifetime().begin()).min().orElseThrow();
    long last = inputs.stream().mapToLong(input -> input.row().lastSnapshot()).max().orElseThrow();
    output
        .dataFiles()
        .forEach(file -> snapshot.files().addDataFile(file, job.partition(), first, last));
    inputs.forEach(input -> snapshot.files().remove(input.row()));
    snapshot.note(Change.MERGE_ADJACENT, "merged small files");
  }

  private void replaceFromNowOn(List<LiveFile> inputs, NewSnapshot snapshot) {
    output
        .dataFiles()
        .forEach(file -> snapshot.files().addDataFile(file, job.partition(), snapshot.id(), null));
    inputs.forEach(snapshot.files()::end);
    snapshot.note(Change.REWRITE_DELETE, "rewrote files without their deleted rows");
  }
}
