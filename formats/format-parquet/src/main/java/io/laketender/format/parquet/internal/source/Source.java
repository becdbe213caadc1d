package io.laketender.format.parquet.internal.source;

import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.page.Chunk;
import io.laketender.format.parquet.internal.page.ChunkInput;
import io.laketender.format.parquet.internal.page.ChunkReader;
import io.laketender.format.parquet.internal.page.Compression;
import io.laketender.format.parquet.internal.page.Footer;
import io.laketender.format.parquet.internal.page.InputFile;
import io.laketender.format.parquet.internal.page.Leaf;
import io.laketender.format.parquet.internal.page.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.PrimitiveIterator;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64Bitmap;

/**
 * An input with its footer and deletes read.
 *
 * @param writer the footer's {@code created_by}
 */
public record Source(
    DataFile file,
    InputFile input,
    Shape shape,
    String writer,
    List<SourceGroup> groups,
    RoaringBitmap deleted) {
  /** A footer's schema, shared by all the inputs that have it. */
  public record Shape(List<SchemaElement> schema, StoredField root, List<Leaf> leaves) {
    boolean embeds(EmbeddedColumn column) {
      return root.indexOf(column.column().id()).isPresent();
    }

    /** Which leaf an embedded column is. They come last, and are one leaf each. */
    public OptionalInt leafOf(EmbeddedColumn column) {
      OptionalInt field = root.indexOf(column.column().id());
      return field.isEmpty()
          ? field
          : OptionalInt.of(leaves.size() - root.children().size() + field.getAsInt());
    }

    public List<EmbeddedColumn> embedded() {
      return Stream.of(EmbeddedColumn.values()).filter(this::embeds).toList();
    }
  }

  public static List<Source> open(FileAccess access, List<DataFile> files) {
    Map<List<SchemaElement>, Shape> shapes = new ConcurrentHashMap<>();
    Function<DataFile, Source> open = file -> open(access, file, shapes);
    // On local disk the work is in parsing the footers, not in waiting for them.
    return files.stream().allMatch(file -> file.location().isLocal())
        ? access.context().workers().map(files, files.size(), open)
        : access.readAll(files, open);
  }

  public long liveRows() {
    return file.rowCount() - deleted.getLongCardinality();
  }

  /** The same file with only these positions live. */
  public Source keeping(RoaringBitmap positions) {
    return new Source(
        file, input, shape, writer, groups, RoaringBitmap.flip(positions, 0, file.rowCount()));
  }

  /** The ids of the live rows; empty if they are compressed in a way that only DuckDB reads. */
  public Optional<Roaring64Bitmap> liveRowIds() {
    Roaring64Bitmap ids = new Roaring64Bitmap();
    OptionalInt column = shape.leafOf(EmbeddedColumn.ROW_ID);
    if (column.isEmpty()) {
      RoaringBitmap.flip(deleted, 0, file.rowCount()).stream()
          .forEach(position -> ids.addLong(rowIdStart() + position));
      return Optional.of(ids);
    }
    if (!canRead(column.getAsInt())) {
      return Optional.empty();
    }
    forEachNumber(
        column.getAsInt(),
        (position, id) -> {
          if (!deleted.contains(position)) {
            ids.addLong(id);
          }
        });
    return Optional.of(ids);
  }

  /** The positions of the rows that each snapshot added, deleted ones included. */
  public NavigableMap<Long, RoaringBitmap> rowsBySnapshot() {
    NavigableMap<Long, RoaringBitmap> rows = new TreeMap<>();
    OptionalInt column = shape.leafOf(EmbeddedColumn.SNAPSHOT_ID);
    if (column.isEmpty()) {
      rows.put(file.beginSnapshot(), RoaringBitmap.bitmapOfRange(0, file.rowCount()));
    } else if (canRead(column.getAsInt())) {
      forEachNumber(
          column.getAsInt(),
          (position, snapshot) ->
              rows.computeIfAbsent(snapshot, unseen -> new RoaringBitmap()).add(position));
    } else {
      throw new UnsupportedTableException(
          file.location()
              + " is compressed in a way that only DuckDB reads; query its past with the DuckLake"
              + " extension");
    }
    return rows;
  }

  private interface NumberSink {
    void accept(int position, long number);
  }

  private boolean canRead(int column) {
    return groups.stream()
        .allMatch(group -> Compression.supports(group.chunks().get(column).codec()));
  }

  private void forEachNumber(int column, NumberSink sink) {
    Scratch scratch = new Scratch();
    PrimitiveIterator.OfInt positions = IntStream.iterate(0, position -> position + 1).iterator();
    for (SourceGroup group : groups) {
      Chunk chunk = group.chunks().get(column);
      new ChunkReader(file.location(), shape.leaves.get(column), chunk, scratch)
          .read(
              ChunkInput.fetching(input, chunk, scratch),
              group.rows(),
              page -> page.longs().forEach(number -> sink.accept(positions.nextInt(), number)));
    }
  }

  /** The id of the first row of a file that embeds none. */
  public long rowIdStart() {
    Long start = file.rowIdStart();
    if (start == null) {
      throw new DamagedFileException(file.location(), "neither it nor the catalog has its row ids");
    }
    return start;
  }

  private static Source open(
      FileAccess access, DataFile file, Map<List<SchemaElement>, Shape> shapes) {
    if (file.rowCount() > Integer.MAX_VALUE) {
      throw new UnsupportedTableException(
          file.location() + " has more than 2^31 rows; use the DuckLake extension to rewrite it");
    }
    InputFile input = access.open(file.location(), file.sizeBytes());
    FileMetaData footer = Footer.read(input).requireRows(file.rowCount()).metadata();
    List<SourceGroup> groups = new ArrayList<>();
    long firstRow = 0;
    for (RowGroup group : footer.getRow_groups()) {
      if (group.getNum_rows() > 0) {
        groups.add(SourceGroup.of(group, firstRow));
        firstRow += group.getNum_rows();
      }
    }
    Shape shape =
        shapes.computeIfAbsent(
            footer.getSchema(),
            schema -> new Shape(schema, StoredField.of(schema), Leaf.of(schema)));
    return new Source(
        file,
        input,
        shape,
        Objects.toString(footer.getCreated_by(), ""),
        groups,
        deleted(access, file));
  }

  private static RoaringBitmap deleted(FileAccess access, DataFile file) {
    RoaringBitmap deleted = new RoaringBitmap();
    if (file.deleteFile() != null) {
      DeleteFiles.read(
          access, file.deleteFile(), (position, snapshot) -> deleted.add(within(file, position)));
    }
    file.inlinedDeletes().forEach(position -> deleted.add(within(file, position)));
    return deleted;
  }

  private static int within(DataFile file, long position) {
    if (position < 0 || position >= file.rowCount()) {
      throw new DamagedFileException(
          file.location(),
          "position %d is deleted, but it has %d rows".formatted(position, file.rowCount()));
    }
    return (int) position;
  }
}
