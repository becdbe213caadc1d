package io.laketender.table.lance.internal.recovery;

import io.laketender.core.LaketenderException;
import io.laketender.core.report.RepairReport;
import io.laketender.core.storage.Location;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Environment;
import io.laketender.core.table.Recovery;
import io.laketender.table.lance.index.ReuseIndex;
import io.laketender.table.lance.internal.layout.DeletionFiles;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.KnownFeatures;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.internal.layout.StaleVersion;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.VersionWriter;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.Transaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Commits versions that do without some damaged files: one that deletes their fragments, and one
 * that removes their index segments. To other writers these are an ordinary delete and index
 * change.
 */
final class DropCommit {
  private final Environment environment;
  private final String tableName;
  private final TableFolder table;
  private final Set<Location> damaged;
  private final VersionWriter writer;
  private final List<RepairReport.Loss> losses = new ArrayList<>();
  private final List<Long> versions = new ArrayList<>();

  /** One commit, which is not needed if it has no losses. */
  private record Change(List<RepairReport.Loss> losses, Supplier<VersionWriter.Attempt> commit) {}

  DropCommit(Environment environment, String tableName, TableFolder table, Set<Location> damaged) {
    this.environment = environment;
    this.tableName = tableName;
    this.table = table;
    this.damaged = damaged;
    this.writer = new VersionWriter(environment, table);
  }

  Recovery.Dropped run(boolean dryRun) {
    for (Function<TableHead, Change> step :
        List.<Function<TableHead, Change>>of(this::withoutFragments, this::withoutIndexes)) {
      losses.addAll(
          writer
              .untilSettled(head -> attempt(step, head, dryRun))
              .orElseThrow(
                  () ->
                      new LaketenderException(
                          "other writers of "
                              + table
                              + " always committed first; try again later")));
    }
    return new Recovery.Dropped(losses, versions);
  }

  private Optional<List<RepairReport.Loss>> attempt(
      Function<TableHead, Change> step, TableHead head, boolean dryRun) {
    Change change = step.apply(head);
    if (change.losses().isEmpty()) {
      return Optional.of(List.of());
    }
    KnownFeatures.requireRewritable(head.file());
    if (dryRun) {
      return Optional.of(change.losses());
    }
    VersionWriter.Attempt attempt = change.commit().get();
    if (attempt instanceof VersionWriter.Unsettled unsettled) {
      throw inDoubt(unsettled.cause());
    }
    if (!(attempt instanceof VersionWriter.Won won)) {
      return Optional.empty();
    }
    CommitOutcome outcome =
        new StaleVersion(environment.store(), table, won.version())
            .outcome(later -> step.apply(new TableHead(head.listing(), later)).losses().isEmpty());
    if (outcome instanceof CommitOutcome.Unknown unknown) {
      throw inDoubt(unknown.cause());
    }
    if (outcome instanceof CommitOutcome.Conflicted) {
      return Optional.empty();
    }
    versions.add(won.version());
    return Optional.of(change.losses());
  }

  private Change withoutFragments(TableHead head) {
    Manifest manifest = head.manifest();
    FilePaths paths = new FilePaths(table.location(), manifest);
    Set<Integer> fields =
        ManifestSchema.columns(table.location(), manifest).stream()
            .map(ManifestSchema.Column::id)
            .collect(Collectors.toSet());
    Manifest.Builder next = manifest.toBuilder().clearFragments();
    Transaction.Builder transaction = Transaction.newBuilder().setReadVersion(head.version());
    Transaction.Delete.Builder delete =
        transaction.getDeleteBuilder().setPredicate("rows in damaged files");
    List<RepairReport.Loss> lost = new ArrayList<>();
    long position = 0;
    for (DataFragment fragment : manifest.getFragmentsList()) {
      long rows = fragment.getPhysicalRows() - fragment.getDeletionFile().getDeletedRows();
      List<FileEntry> unused =
          fragment.getFilesList().stream()
              .filter(
                  file ->
                      damaged.contains(paths.of(file))
                          && Collections.disjoint(file.getFieldsList(), fields))
              .toList();
      DataFragment rest =
          fragment.toBuilder()
              .clearFiles()
              .addAllFiles(
                  fragment.getFilesList().stream().filter(file -> !unused.contains(file)).toList())
              .build();
      Optional<Location> cause =
          filesOf(rest.getFilesCount() == 0 ? fragment : rest, paths)
              .filter(damaged::contains)
              .findFirst();
      if (cause.isPresent()) {
        delete.addEmptiedFragmentIds(fragment.getId());
        String which =
            "fragment %d, rows %d to %d of a scan of version %d"
                .formatted(fragment.getId(), position, position + rows - 1, head.version());
        lost.add(new RepairReport.Loss(tableName, cause.get(), rows, which));
      } else {
        next.addFragments(rest);
        if (!unused.isEmpty()) {
          delete.addUpdatedFragments(rest);
          unused.forEach(
              file ->
                  lost.add(
                      new RepairReport.Loss(
                          tableName, paths.of(file), 0, "only columns that were dropped")));
        }
      }
      position += rows;
      // The id of a fragment that is gone must not be given out again.
      next.setMaxFragmentId(
          (int) Math.max(Integer.toUnsignedLong(next.getMaxFragmentId()), fragment.getId()));
    }
    return new Change(lost, () -> writer.append(head, next, transaction));
  }

  /** Without its deletion file, a fragment would bring deleted and outdated rows back. */
  private static Stream<Location> filesOf(DataFragment fragment, FilePaths paths) {
    Stream<Location> data = FilePaths.dataFiles(fragment).stream().map(paths::of);
    return DeletionFiles.hasFile(fragment)
        ? Stream.concat(data, Stream.of(paths.deletionFileOf(fragment)))
        : data;
  }

  private Change withoutIndexes(TableHead head) {
    FilePaths paths = new FilePaths(table.location(), head.manifest());
    Function<IndexSegment, Optional<Location>> damageOf =
        segment ->
            damaged.stream()
                .filter(file -> file.isWithin(paths.folderOf(segment)))
                .sorted()
                .findFirst();
    // Without the record of past compactions, the other indexes would point at the wrong rows.
    Optional<Location> lostReuse =
        head.file().indexSegments().stream()
            .filter(segment -> segment.getName().equals(ReuseIndex.NAME))
            .findFirst()
            .flatMap(damageOf);
    Transaction.Builder transaction = Transaction.newBuilder().setReadVersion(head.version());
    List<IndexSegment> kept = new ArrayList<>();
    List<RepairReport.Loss> lost = new ArrayList<>();
    for (IndexSegment segment : head.file().indexSegments()) {
      Optional<Location> cause =
          damageOf
              .apply(segment)
              .or(() -> lostReuse.filter(unused -> segment.getFieldsCount() > 0));
      if (cause.isPresent()) {
        transaction.getCreateIndexBuilder().addRemoved(segment);
        lost.add(
            new RepairReport.Loss(
                tableName,
                cause.get(),
                0,
                "the index " + segment.getName() + ", or a part of it; create it again"));
      } else {
        kept.add(segment);
      }
    }
    return new Change(
        lost, () -> writer.append(head, head.manifest().toBuilder(), transaction, kept));
  }

  private LaketenderException inDoubt(LaketenderException cause) {
    return new LaketenderException(
        "the damaged files of %s may or may not have been dropped (%s); repeat the command"
            .formatted(table, cause.getMessage()),
        cause);
  }
}
