package io.laketender.table.lance.internal;

import static java.util.Objects.requireNonNull;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.ArrowSchemas;
import io.laketender.format.lance.internal.DataFileWriter;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.StoredFragments;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.VersionWriter;
import io.laketender.table.lance.proto.DataFormat;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.DeletionFile;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.Transaction;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Creates a table, and appends and deletes rows as its only writer. */
final class TableWriter {
  private static final FileVersion VERSION = FileVersion.V2_1;

  private final ObjectStore store;
  private final TableFolder table;
  private final SchemaRecord schema;
  private @Nullable TableHead head;

  TableWriter(ObjectStore store, Location folder, Schema schema) {
    if (!Listings.all(store, folder).isEmpty()) {
      throw new LaketenderException(folder + " is not empty; name a new folder");
    }
    this.store = store;
    this.table = TableFolder.main(folder);
    this.schema = ArrowSchemas.toLance(schema);
  }

  /** Commits the rows as one fragment, and returns its id. */
  long append(VectorSchemaRoot batch, Clock clock) {
    int id = head == null ? 0 : head.manifest().getMaxFragmentId() + 1;
    DataFragment fragment;
    try (DataFileWriter file =
        new DataFileWriter(schema, VERSION, store, table.folder(TableFolder.DATA))) {
      file.write(batch);
      fragment = StoredFragments.entryOf(file.finish()).setId(id).build();
    }
    Transaction.Builder transaction = Transaction.newBuilder();
    Manifest.Builder next = head == null ? emptyManifest() : head.manifest().toBuilder();
    if (head == null) {
      transaction.getOverwriteBuilder().addFragments(fragment).addAllFields(next.getFieldsList());
    } else {
      transaction.getAppendBuilder().addFragments(fragment);
    }
    commit(next.addFragments(fragment).setMaxFragmentId(id), transaction, clock);
    return id;
  }

  /** Deletes some rows of a fragment that has no deleted rows yet. */
  void delete(long fragmentId, RoaringBitmap offsets, Clock clock) {
    Manifest.Builder next = requireNonNull(head).manifest().toBuilder();
    DataFragment.Builder fragment =
        next.getFragmentsBuilderList().stream()
            .filter(each -> each.getId() == fragmentId && !each.hasDeletionFile())
            .findFirst()
            .orElseThrow();
    fragment
        .getDeletionFileBuilder()
        .setKind(DeletionFile.Kind.ROARING)
        .setReadVersion(next.getVersion())
        .setId(ThreadLocalRandom.current().nextLong())
        .setDeletedRows(offsets.getLongCardinality());
    ByteBuffer bitmap = ByteBuffer.allocate(offsets.serializedSizeInBytes());
    offsets.serialize(bitmap);
    String name = FilePaths.deletionFileName(fragment.build());
    store.putIfAbsent(table.folder(TableFolder.DELETIONS).resolve(name), bitmap.array());
    Transaction.Builder transaction = Transaction.newBuilder();
    transaction.getDeleteBuilder().addUpdatedFragments(fragment.build());
    commit(next, transaction, clock);
  }

  private Manifest.Builder emptyManifest() {
    return Manifest.newBuilder()
        .addAllFields(schema.getFieldsList().stream().map(FieldRecord::toByteString).toList())
        .setDataFormat(DataFormat.newBuilder().setName("lance").setVersion(VERSION.toString()));
  }

  private void commit(Manifest.Builder next, Transaction.Builder transaction, Clock clock) {
    VersionWriter writer = new VersionWriter(store, clock, table);
    VersionWriter.Attempt attempt =
        head == null
            ? writer.create(next, transaction)
            : writer.append(head, next, transaction.setReadVersion(head.version()));
    if (attempt instanceof VersionWriter.Unsettled unsettled) {
      throw unsettled.cause();
    }
    if (attempt instanceof VersionWriter.Lost) {
      throw new LaketenderException(table + " has another writer; name a new folder");
    }
    head = TableHead.read(store, table);
  }
}
