package io.laketender.index.lance.internal.build;

import io.laketender.core.format.RewriteContext;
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
import io.laketender.index.lance.internal.segment.IndexSkippedException;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.index.ScratchTable;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.index.TableVersion;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * A table on local disk for a builder to index: one column of some fragments, with every row at its
 * own address and under its own id.
 *
 * <p>Our own rewriter makes it. So the builder meets no overlay, base path, mix of file versions or
 * pending remap, all of which it might refuse or get wrong.
 */
public final class LocalTable implements AutoCloseable {
  public static final ObjectStore DISK = new LocalStore(false);

  /** For lance-core's native library, which each start unpacks. */
  private static final long BUILDER_BYTES = 200_000_000;

  /** Room for the segment, for what the builder spills, and for values that were compressed. */
  private static final int BUILD_BYTES_PER_COPIED_BYTE = 3;

  /** The same, for the id of each row. */
  private static final int BUILD_BYTES_PER_ROW = 32;

  private static final long COPY_BUFFER_BYTES = 32 << 20;

  private final Environment environment;
  private final TableVersion source;
  private final IndexSegment index;
  private final List<DataFragment> originals;
  private final LiveRows live;
  private final Scratch scratch;
  private final ScratchTable table;
  private List<IndexSegment> given = List.of();

  /** Writes the copy of one fragment, of whose rows these are deleted. */
  public interface Copier {
    Copier PLAIN = (request, context, deleted) -> DataFiles.rewrite(request, context).get(0);

    WrittenFile write(RewriteRequest request, RewriteContext context, RoaringBitmap deleted);
  }

  private record Copy(DataFragment entry, RoaringBitmap deleted) {}

  /** An empty table, for these fragments of {@code source} under this index. */
  public LocalTable(
      Environment environment,
      TableVersion source,
      IndexSegment index,
      List<DataFragment> originals)
      throws IOException {
    this.environment = environment;
    this.source = source;
    this.index = index;
    this.originals = originals;
    this.live = new LiveRows(source, index);
    this.scratch = Scratch.below(environment.temporaryFolder(), "laketender-index-");
    Location folder = Location.of(scratch.folder().resolve(BuildOrder.TABLE_FOLDER));
    // With stable ids, lance-core could not search the kinds that hold addresses even then.
    this.table = new ScratchTable(DISK, environment.clock(), folder, source, live.isByStableId());
  }

  public FileVersion fileVersion() {
    return source.fileVersion();
  }

  public RoaringBitmap fragmentIds() {
    return SegmentEntries.idsOf(originals);
  }

  /** The rows that have been copied. */
  public LiveRows liveRows() {
    return live;
  }

  /** Makes the folder for a segment that the table is to start with. */
  public Path createFolderOf(IndexSegment segment) throws IOException {
    return Files.createDirectories(Path.of(table.folderOf(segment).toString()));
  }

  /** Copies the column, and makes it a table that has these segments. */
  public void fill(
      IndexedColumn column, FileVersion version, Copier copier, List<IndexSegment> segments)
      throws IOException {
    List<Integer> fields =
        column.schema().getFieldsList().stream().map(FieldRecord::getId).toList();
    long buffers = Math.max(1, environment.memoryLimit() / COPY_BUFFER_BYTES);
    int width = (int) Math.min(environment.store().parallelism(), buffers);
    CopyContext context = new CopyContext(environment, DISK, environment.memoryLimit() / width);
    List<DataFragment> fragments = new ArrayList<>();
    for (int from = 0; from < originals.size(); from += width) {
      List<DataFragment> group = originals.subList(from, Math.min(from + width, originals.size()));
      // A column is no larger than the files that hold it.
      scratch.requireRoom(group.stream().mapToLong(each -> source.bytesOf(each, fields)).sum());
      for (Copy copy :
          environment
              .io()
              .map(group, width, each -> copy(each, column, version, copier, context))) {
        fragments.add(copy.entry());
        live.add(copy.entry(), copy.deleted());
      }
    }
    scratch.requireRoom(BUILDER_BYTES + fragments.stream().mapToLong(LocalTable::buildBytes).sum());
    given = segments;
    table.publish(column.schema(), version, fragments, segments);
  }

  /** The one segment that the builder has added, which has to cover every row where it was. */
  public StoredSegment builtSegment() {
    TableIndexes indexes = table.read();
    List<IndexSegment> built =
        indexes.entries().stream()
            .filter(entry -> entry.getName().equals(BuildOrder.INDEX_NAME))
            .filter(entry -> given.stream().noneMatch(old -> old.getUuid().equals(entry.getUuid())))
            .toList();
    if (built.size() != 1) {
      throw new IndexSkippedException(
          "the builder left %d segments instead of one".formatted(built.size()));
    }
    IndexSegment segment = built.get(0);
    RoaringBitmap fragments = SegmentEntries.idsOf(indexes.version().fragments());
    if (!live.isByStableId() && !fragments.equals(fragmentIds())) {
      throw new IndexSkippedException(
          "the builder moved the rows that it was to index; use a later release of LanceDB");
    }
    if (!indexes.coverage(segment).contains(fragments)) {
      throw new IndexSkippedException("the builder left rows out of its segment");
    }
    return new StoredSegment(DISK, table.folderOf(segment), segment);
  }

  /** Drops the segments that the table started with, whose hollow files no query can read. */
  public void keepOnlyBuiltSegment() {
    table.keepOnly(builtSegment().entry());
  }

  /** Removes the table. */
  @Override
  public void close() {
    scratch.close();
  }

  /** Holds the table, the order and the answer. */
  Path folder() {
    return scratch.folder();
  }

  String description() {
    return "the index %s for %s".formatted(index.getName(), source.manifestFile());
  }

  private Copy copy(
      DataFragment original,
      IndexedColumn column,
      FileVersion version,
      Copier copier,
      CopyContext context) {
    StoredFragment stored = source.load(original);
    // Deleted rows are copied too, or the others would change their addresses.
    StoredFragment whole =
        new StoredFragment(
            stored.id(), stored.rows(), stored.files(), new RoaringBitmap(), stored.overlays());
    RewriteRequest request =
        new RewriteRequest(
            column.schema(),
            List.of(whole),
            version,
            RewriteMode.AUTO,
            stored.rows(),
            Long.MAX_VALUE,
            table.dataFolder());
    WrittenFile written = copier.write(request, context, stored.deleted());
    DataFiles.check(
        column.schema(), new WrittenFile(written.file(), stored.rows(), List.of()), DISK);
    return new Copy(table.entryOf(original, written, stored.deleted()), stored.deleted());
  }

  private static long buildBytes(DataFragment copy) {
    return BUILD_BYTES_PER_COPIED_BYTE * copy.getFiles(0).getSizeBytes()
        + BUILD_BYTES_PER_ROW * copy.getPhysicalRows();
  }
}
