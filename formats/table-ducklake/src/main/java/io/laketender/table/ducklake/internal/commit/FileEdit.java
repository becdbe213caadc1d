package io.laketender.table.ducklake.internal.commit;

import static java.util.Objects.requireNonNullElse;

import io.laketender.format.parquet.internal.model.HistoryFile;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.table.ducklake.internal.catalog.Lifetime;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.job.FileJob;
import io.laketender.table.ducklake.internal.job.Job;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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
    FileChanges files = snapshot.files();
    output.rewritten().forEach(file -> addMerged(file, null, inputs, files));
    for (HistoryFile ended : output.history()) {
      // Were it to end with its last deletion, the change feed would show those rows twice.
      long end = ended.deletes().lastSnapshot() + 1;
      files.addDeleteFile(addMerged(ended.file(), end, inputs, files), ended.deletes(), end);
    }
    inputs.forEach(files::remove);
    snapshot.note(Change.MERGE_ADJACENT, "merged small files");
  }

  private long addMerged(
      WrittenFile file, @Nullable Long end, List<LiveFile> inputs, FileChanges files) {
    WrittenFile.Snapshots rows =
        Objects.requireNonNullElseGet(file.snapshots(), () -> snapshotsOf(inputs));
    long begin = Math.max(rows.first(), requireNonNullElse(job.schemaSnapshot(), 0L));
    return files.addDataFile(
        file, job.partition(), new Lifetime(begin, end), Math.max(begin, rows.last()));
  }

  private static WrittenFile.Snapshots snapshotsOf(List<LiveFile> inputs) {
    return new WrittenFile.Snapshots(
        inputs.stream().mapToLong(input -> input.row().lifetime().begin()).min().orElseThrow(),
        inputs.stream().mapToLong(input -> input.row().lastSnapshot()).max().orElseThrow());
  }

  private void replaceFromNowOn(List<LiveFile> inputs, NewSnapshot snapshot) {
    output
        .dataFiles()
        .forEach(
            file ->
                snapshot
                    .files()
                    .addDataFile(file, job.partition(), new Lifetime(snapshot.id(), null), null));
    inputs.forEach(snapshot.files()::end);
    snapshot.note(Change.REWRITE_DELETE, "rewrote files without their deleted rows");
  }
}
