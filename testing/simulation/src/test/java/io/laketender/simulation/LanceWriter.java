package io.laketender.simulation;

import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.DeletionFile;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.Transaction;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/** Changes a table in the ways that Lance does, each at once and on the latest version. */
final class LanceWriter {
  private static final int REPLACED_COLUMN = -2;
  private static final long DELETION_FILES_FLAG = 1;

  private final World.Means means;
  private final LanceFiles files;
  private final Model model;
  private final Dice dice;
  private final FileVersion fileVersion;
  private long nextId;
  private int nextColumn = 3;
  private long deletionFiles;

  LanceWriter(World.Means means, LanceFiles files) {
    this.means = means;
    this.files = files;
    model = means.model();
    dice = means.dice();
    fileVersion = dice.pick(List.of(FileVersion.V2_0, FileVersion.V2_1, FileVersion.V2_2));
    Manifest.Builder empty = Manifest.newBuilder();
    empty.getDataFormatBuilder().setName("lance").setVersion(fileVersion.toString());
    IntStream.range(0, nextColumn)
        .forEach(column -> empty.addFields(LanceFiles.field(column).toByteString()));
    publish(empty, 1);
  }

  /** Writes a data file, and returns the commit that is to name it. */
  Runnable beginAppend() {
    List<Integer> columns = LanceFiles.columns(head());
    List<Row> rows =
        Stream.generate(() -> Row.random(nextId++, columns, dice))
            .limit(2 + dice.below(6))
            .toList();
    FileEntry file = files.write(rows, columns, fileVersion);
    return () -> {
      List<Integer> columnsNow = LanceFiles.columns(head());
      long version = commit(withFragment(head().toBuilder(), file, rows.size()));
      model.commit(version, Set.of(), rows.stream().map(row -> row.only(columnsNow)).toList());
    };
  }

  void delete(List<Long> ids) {
    model.commit(commit(without(ids)), ids, List.of());
  }

  /** Moves the rows to a new fragment, with new values. */
  void update(List<Long> ids) {
    List<Integer> columns = LanceFiles.columns(head());
    List<Row> rows = ids.stream().map(id -> Row.random(id, columns, dice)).toList();
    if (!rows.isEmpty()) {
      FileEntry file = files.write(rows, columns, fileVersion);
      model.commit(commit(withFragment(without(ids), file, rows.size())), ids, rows);
    }
  }

  /** Gives the last column new values in these rows, by a new file in each of their fragments. */
  void refreshColumn(List<Long> ids) {
    List<Integer> columns = LanceFiles.columns(head());
    fill(head().toBuilder(), columns.get(columns.size() - 1), ids);
  }

  /** Adds a column that has values in these rows, and no file where it has none. */
  void addColumn(List<Long> ids) {
    int column = nextColumn++;
    fill(head().toBuilder().addFields(LanceFiles.field(column).toByteString()), column, ids);
  }

  void dropColumn() {
    List<Integer> columns = new ArrayList<>(LanceFiles.columns(head()));
    if (columns.size() > 2) {
      columns.remove(1 + dice.below(columns.size() - 1));
      Manifest.Builder next = head().toBuilder().clearFields();
      columns.forEach(column -> next.addFields(LanceFiles.field(column).toByteString()));
      model.commit(commit(next), model.latest().stream().map(row -> row.only(columns)));
    }
  }

  void restore(long version) {
    Manifest.Builder next =
        files.manifest(version).toBuilder().setMaxFragmentId(head().getMaxFragmentId());
    model.commit(commit(next), model.at(version).stream());
  }

  private void fill(Manifest.Builder next, int column, List<Long> ids) {
    Map<Long, Row> changed = new HashMap<>();
    model.latest().stream()
        .filter(row -> ids.contains(row.id()))
        .forEach(row -> changed.put(row.id(), row.withRandom(column, dice)));
    for (DataFragment.Builder fragment : next.getFragmentsBuilderList()) {
      List<Row> rows = files.rows(fragment.build(), List.of(Row.ID, column));
      if (rows.stream().anyMatch(row -> ids.contains(row.id()))) {
        for (FileEntry.Builder file : fragment.getFilesBuilderList()) {
          if (file.getFieldsList().contains(column)) {
            file.setFields(file.getFieldsList().indexOf(column), REPLACED_COLUMN);
          }
        }
        List<Row> values = rows.stream().map(row -> changed.getOrDefault(row.id(), row)).toList();
        fragment.addFiles(files.write(values, List.of(column), fileVersion));
      }
    }
    model.commit(commit(next), ids, List.copyOf(changed.values()));
  }

  private Manifest.Builder without(List<Long> ids) {
    Manifest head = head();
    Manifest.Builder next = head.toBuilder().clearFragments();
    for (DataFragment fragment : head.getFragmentsList()) {
      List<Row> rows = files.rows(fragment, List.of(Row.ID));
      RoaringBitmap deleted = files.deleted(fragment);
      IntStream.range(0, rows.size())
          .filter(offset -> ids.contains(rows.get(offset).id()))
          .forEach(deleted::add);
      if (deleted.getCardinality() == fragment.getDeletionFile().getDeletedRows()) {
        next.addFragments(fragment);
      } else if (deleted.getCardinality() < rows.size()) {
        next.addFragments(withDeletions(fragment, deleted, head.getVersion()));
      }
    }
    return next;
  }

  private DataFragment withDeletions(DataFragment fragment, RoaringBitmap deleted, long version) {
    DataFragment changed =
        fragment.toBuilder()
            .setDeletionFile(
                DeletionFile.newBuilder()
                    .setKind(DeletionFile.Kind.ROARING)
                    .setReadVersion(version)
                    .setId(++deletionFiles)
                    .setDeletedRows(deleted.getCardinality()))
            .build();
    ByteBuffer bitmap = ByteBuffer.allocate(deleted.serializedSizeInBytes());
    deleted.serialize(bitmap);
    means.store().put(LanceFiles.deletionsOf(changed), bitmap.array());
    return changed;
  }

  private static Manifest.Builder withFragment(Manifest.Builder next, FileEntry file, int rows) {
    int id = next.getMaxFragmentId() + 1;
    return next.setMaxFragmentId(id)
        .addFragments(DataFragment.newBuilder().setId(id).setPhysicalRows(rows).addFiles(file));
  }

  private Manifest head() {
    return files.manifest(files.versions().last());
  }

  /** Lets go of the files that hold no current column, as Lance does. */
  private long commit(Manifest.Builder next) {
    List<Integer> columns = LanceFiles.columns(next.build());
    for (DataFragment.Builder fragment : next.getFragmentsBuilderList()) {
      List<FileEntry> useful =
          fragment.getFilesList().stream()
              .filter(file -> !Collections.disjoint(file.getFieldsList(), columns))
              .toList();
      fragment.clearFiles().addAllFiles(useful);
    }
    return publish(next, head().getVersion() + 1);
  }

  private long publish(Manifest.Builder next, long version) {
    Transaction transaction =
        Transaction.newBuilder()
            .setReadVersion(version - 1)
            .setUuid(UUID.randomUUID().toString())
            .build();
    String name = "%d-%s.txn".formatted(version - 1, transaction.getUuid());
    means.store().put(LanceFiles.TABLE.resolve("_transactions/" + name), transaction.toByteArray());
    long flags =
        next.getFragmentsList().stream().anyMatch(DataFragment::hasDeletionFile)
            ? DELETION_FILES_FLAG
            : 0;
    next.setVersion(version).setTransactionFile(name).clearTransactionPosition();
    next.setReaderFlags(flags).setWriterFlags(flags);
    next.getWriterBuilder().setLibrary("lance").setVersion("12.0.0");
    next.getTimestampBuilder().setSeconds(means.clock().instant().getEpochSecond());
    files.put(next.build());
    return version;
  }
}
