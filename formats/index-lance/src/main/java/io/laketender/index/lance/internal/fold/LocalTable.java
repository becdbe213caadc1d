package io.laketender.index.lance.internal.fold;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Environment;
import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.internal.layout.FeatureFlag;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.KnownFeatures;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.StoredFragments;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.VersionWriter;
import io.laketender.table.lance.proto.DataFormat;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.DeletionFile;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.Transaction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;

/**
 * A table on local disk for the builder to index: one column of some fragments, with every row at
 * its own address and under its own id.
 *
 * <p>Our own rewriter makes it. So the builder meets no overlay, base path, mix of file versions or
 * pending remap, all of which it would refuse or get wrong.
 */
final class LocalTable {
  static final ObjectStore DISK = new LocalStore(false);

  /** Room for the segment, for what the builder spills, and for values that were compressed. */
  private static final int BUILD_BYTES_PER_COPIED_BYTE = 3;

  /** The same, for the id of each row. */
  private static final int BUILD_BYTES_PER_ROW = 32;

  private static final long COPY_BUFFER_BYTES = 32 << 20;

  private final Environment environment;
  private final TableHead source;
  private final IndexedColumn column;
  private final Optional<Stemming> stemming;
  private final LiveRows live;
  private final Scratch scratch;
  private final TableFolder table;
  private final List<DataFragment> fragments = new ArrayList<>();

  LocalTable(
      Environment environment,
      TableHead source,
      IndexedColumn column,
      Optional<Stemming> stemming,
      LiveRows live,
      Scratch scratch) {
    this.live = live;
    this.environment = environment;
    this.source = source;
    this.column = stemming.isPresent() ? column.onlyText() : column;
    this.stemming = stemming;
    this.scratch = scratch;
    this.table = TableFolder.main(Location.of(scratch.folder()));
  }

  /** Copies the column of these fragments, and gathers their live rows. */
  void copy(List<DataFragment> originals) throws IOException {
    ObjectStore store = environment.store();
    StoredFragments stored =
        new StoredFragments(store, source.listing().table().location(), source.manifest());
    long buffers = Math.max(1, environment.memoryLimit() / COPY_BUFFER_BYTES);
    int width = (int) Math.min(store.parallelism(), buffers);
    CopyContext context =
        new CopyContext(
            environment, DISK, environment.memoryLimit() / width, Thread.currentThread());
    for (int from = 0; from < originals.size(); from += width) {
      // The copies cannot see an interrupt of a thread that waits for them.
      context.advance(0);
      List<DataFragment> group = originals.subList(from, Math.min(from + width, originals.size()));
      scratch.requireRoom(group.stream().mapToLong(this::mostBytes).sum());
      for (Copy copy :
          Listings.overlapped(
              environment.io(),
              group,
              original -> copy(original, stored.load(original), context))) {
        fragments.add(copy.entry());
        live.add(copy.entry(), copy.deleted());
      }
    }
    scratch.requireRoom(
        BuilderProcess.FOOTPRINT_BYTES
            + fragments.stream().mapToLong(LocalTable::buildBytes).sum());
  }

  /** Makes the copied fragments a table, whose only index is the model if there is one. */
  void publish(Optional<IndexSegment> model) {
    Manifest.Builder manifest =
        Manifest.newBuilder()
            .setDataFormat(
                DataFormat.newBuilder().setName("lance").setVersion(version().toString()))
            .setMaxFragmentId(source.manifest().getMaxFragmentId())
            .setNextRowId(source.manifest().getNextRowId())
            .addAllFragments(fragments);
    column.schema().getFieldsList().forEach(field -> manifest.addFields(field.toByteString()));
    // With stable ids, lance-core could not search the kinds that hold addresses even then.
    FeatureFlag.STABLE_ROW_IDS.set(manifest, live.isByStableId());
    VersionWriter writer = new VersionWriter(DISK, environment.clock(), table);
    writer.create(
        manifest, Transaction.newBuilder().setAppend(Transaction.Append.getDefaultInstance()));
    if (model.isPresent()) {
      Transaction.Builder creation = Transaction.newBuilder().setReadVersion(1);
      creation.getCreateIndexBuilder().addAdded(model.get());
      writer.append(TableHead.read(DISK, table), manifest, creation, List.of(model.get()));
    }
  }

  /** The segment that the builder has left as the table's only one. */
  IndexSegment builtSegment() {
    List<IndexSegment> segments = TableHead.read(DISK, table).file().indexSegments();
    if (segments.size() != 1) {
      throw new Declined("the builder left %d segments instead of one".formatted(segments.size()));
    }
    return segments.get(0);
  }

  Location folderOf(IndexSegment segment) {
    return table.folder(TableFolder.INDICES).resolve(FilePaths.folderName(segment));
  }

  private record Copy(DataFragment entry, RoaringBitmap deleted) {}

  private Copy copy(DataFragment original, StoredFragment stored, CopyContext context) {
    // Deleted rows are copied too, or the others would change their addresses.
    StoredFragment whole =
        new StoredFragment(
            stored.id(), stored.rows(), stored.files(), new RoaringBitmap(), stored.overlays());
    RewriteRequest request =
        new RewriteRequest(
            column.schema(),
            List.of(whole),
            version(),
            RewriteMode.AUTO,
            stored.rows(),
            Long.MAX_VALUE,
            table.folder(TableFolder.DATA));
    WrittenFile written =
        stemming.isPresent()
            ? new TextCopy(stemming.get(), stored.deleted()).write(request, context)
            : DataFiles.rewrite(request, context).get(0);
    DataFiles.check(
        column.schema(), new WrittenFile(written.file(), stored.rows(), List.of()), DISK);
    DataFragment.Builder entry = StoredFragments.entryOf(written).setId(original.getId());
    if (live.isByStableId()) {
      entry.setRowIds(original.getRowIds());
    }
    if (!stored.deleted().isEmpty()) {
      writeDeletions(entry, stored.deleted());
    }
    return new Copy(entry.build(), stored.deleted());
  }

  private void writeDeletions(DataFragment.Builder entry, RoaringBitmap deleted) {
    entry.setDeletionFile(
        DeletionFile.newBuilder()
            .setKind(DeletionFile.Kind.ROARING)
            .setDeletedRows(deleted.getLongCardinality()));
    ByteBuffer bytes = ByteBuffer.allocate(deleted.serializedSizeInBytes());
    deleted.serialize(bytes);
    String name = FilePaths.deletionFileName(entry.build());
    DISK.putIfAbsent(table.folder(TableFolder.DELETIONS).resolve(name), bytes.array());
  }

  /** A column is no larger than the files that hold it. */
  private long mostBytes(DataFragment fragment) {
    List<Integer> ids = column.schema().getFieldsList().stream().map(FieldRecord::getId).toList();
    return FilePaths.dataFiles(fragment).stream()
        .filter(file -> !Collections.disjoint(file.getFieldsList(), ids))
        .mapToLong(FileEntry::getSizeBytes)
        .sum();
  }

  private static long buildBytes(DataFragment copy) {
    return BUILD_BYTES_PER_COPIED_BYTE * copy.getFiles(0).getSizeBytes()
        + BUILD_BYTES_PER_ROW * copy.getPhysicalRows();
  }

  private FileVersion version() {
    FileVersion own = FileVersion.named(KnownFeatures.fileVersion(source.manifest())).orElseThrow();
    return own == FileVersion.V0_1 && stemming.isPresent() ? FileVersion.V2_0 : own;
  }
}
