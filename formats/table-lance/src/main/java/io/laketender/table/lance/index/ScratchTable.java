package io.laketender.table.lance.index;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.table.lance.internal.layout.FeatureFlag;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.StoredFragments;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.VersionWriter;
import io.laketender.table.lance.proto.DataFormat;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.DeletionFile;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.Transaction;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/** A throwaway table of copied fragments, in which each row keeps its address and its id. */
public final class ScratchTable {
  private final ObjectStore store;
  private final TableFolder folder;
  private final VersionWriter writer;
  private final TableVersion source;
  private final boolean stableRowIds;

  public ScratchTable(
      ObjectStore store, Clock clock, Location folder, TableVersion source, boolean stableRowIds) {
    this.store = store;
    this.folder = TableFolder.main(folder);
    this.writer = new VersionWriter(store, clock, this.folder);
    this.source = source;
    this.stableRowIds = stableRowIds;
  }

  /** Where the copies of data files belong. */
  public Location dataFolder() {
    return folder.folder(TableFolder.DATA);
  }

  public Location folderOf(IndexSegment segment) {
    return folder.folder(TableFolder.INDICES).resolve(FilePaths.folderName(segment));
  }

  /** The entry of a fragment's copy, whose deletion file this writes. */
  public DataFragment entryOf(DataFragment original, WrittenFile copy, RoaringBitmap deleted) {
    DataFragment.Builder entry = StoredFragments.entryOf(copy).setId(original.getId());
    if (stableRowIds) {
      entry.setRowIds(original.getRowIds());
    }
    if (!deleted.isEmpty()) {
      entry.setDeletionFile(
          DeletionFile.newBuilder()
              .setKind(DeletionFile.Kind.ROARING)
              .setDeletedRows(deleted.getLongCardinality()));
      ByteBuffer bytes = ByteBuffer.allocate(deleted.serializedSizeInBytes());
      deleted.serialize(bytes);
      String name = FilePaths.deletionFileName(entry.build());
      store.putIfAbsent(folder.folder(TableFolder.DELETIONS).resolve(name), bytes.array());
    }
    return entry.build();
  }

  /** Writes the table's first version, and a second if it is to have index segments. */
  public void publish(
      SchemaRecord schema,
      FileVersion fileVersion,
      List<DataFragment> fragments,
      List<IndexSegment> segments) {
    Manifest.Builder manifest =
        Manifest.newBuilder()
            .setDataFormat(
                DataFormat.newBuilder().setName("lance").setVersion(fileVersion.toString()))
            .setMaxFragmentId(source.manifest().getMaxFragmentId())
            .setNextRowId(source.manifest().getNextRowId())
            .addAllFragments(fragments);
    schema.getFieldsList().forEach(field -> manifest.addFields(field.toByteString()));
    FeatureFlag.STABLE_ROW_IDS.set(manifest, stableRowIds);
    writer.create(
        manifest, Transaction.newBuilder().setAppend(Transaction.Append.getDefaultInstance()));
    if (!segments.isEmpty()) {
      Transaction.Builder creation = Transaction.newBuilder().setReadVersion(1);
      creation.getCreateIndexBuilder().addAllAdded(segments);
      writer.append(TableHead.read(store, folder), manifest, creation, segments);
    }
  }

  /** Adds a version that has no other segment. */
  public void keepOnly(IndexSegment segment) {
    TableHead head = TableHead.read(store, folder);
    Transaction.Builder removal = Transaction.newBuilder().setReadVersion(head.version());
    head.file().indexSegments().stream()
        .filter(entry -> !entry.equals(segment))
        .forEach(removal.getCreateIndexBuilder()::addRemoved);
    writer.append(head, head.manifest().toBuilder(), removal, List.of(segment));
  }

  /** The newest version, which may be another program's. */
  public TableIndexes read() {
    return new TableIndexes(store, TableHead.read(store, folder));
  }
}
