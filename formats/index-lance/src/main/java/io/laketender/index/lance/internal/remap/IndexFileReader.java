package io.laketender.index.lance.internal.remap;

import com.google.protobuf.ByteString;
import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.column.RowCursor;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.read.Selection;
import io.laketender.format.lance.internal.read.StoredColumn;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** One file of an index, which is a Lance file with metadata and buffers of its own. */
final class IndexFileReader {
  private final OpenFile file;
  private final TableSchema schema;

  IndexFileReader(OpenFile file) {
    this.file = file;
    this.schema = file.reading(() -> TableSchema.of(file.summary().getSchema()));
  }

  OpenFile file() {
    return file;
  }

  String name() {
    return file.location().name();
  }

  TableSchema schema() {
    return schema;
  }

  long rows() {
    return file.summary().getRows();
  }

  List<String> columnNames() {
    return schema.roots().stream().map(field -> field.record().getName()).toList();
  }

  Leaf column(String name) {
    int index = columnNames().indexOf(name);
    require(index >= 0, "no column " + name);
    return schema.leaves().get(index);
  }

  Optional<String> metadata(String key) {
    return Optional.ofNullable(schema.record().getMetadataMap().get(key))
        .map(ByteString::toStringUtf8);
  }

  /** The position among {@link OpenFile#extraBuffers} of the buffer that a metadata key names. */
  Optional<Integer> bufferNamedBy(String key) {
    return metadata(key)
        .map(
            number -> {
              require(number.matches("[1-9][0-9]{0,8}"), "a bad " + key);
              int position = Integer.parseInt(number) - 1;
              require(position < file.extraBufferCount(), "a bad " + key);
              return position;
            });
  }

  /** Throws unless each field is one column of the right length, as a rewrite needs. */
  IndexFileReader requireFlat() {
    require(
        schema.roots().stream().allMatch(field -> field.children().isEmpty() && !field.isBlob())
            && schema.roots().size() == file.columns().size(),
        "nested columns");
    require(rows() <= Integer.MAX_VALUE, "too many rows");
    if (!schema.leaves().stream().allMatch(leaf -> stored(leaf).rows() == rows())) {
      throw new DamagedFileException(file.location(), "its columns differ in length");
    }
    return this;
  }

  /** Throws unless the file has just these columns and this many extra buffers. */
  IndexFileReader requireOnly(List<String> columns, int extraBuffers) {
    require(columnNames().equals(columns), "the columns " + String.join(", ", columnNames()));
    require(file.extraBufferCount() == extraBuffers, "an unknown buffer");
    return requireFlat();
  }

  Leaf addressColumn(String name) {
    Leaf column = column(name);
    require(column.field().logicalType().equals("uint64"), "addresses of another type");
    return column;
  }

  void require(boolean known, String otherwise) {
    if (!known) {
      throw new UnsupportedTableException(name() + " has " + otherwise);
    }
  }

  StoredColumn stored(Leaf column) {
    return StoredColumn.of(file, schema.leaves().indexOf(column));
  }

  RowCursor cursor(Leaf column) {
    return new RowCursor(column, stored(column).read(column));
  }

  /** Passes on a column's rows in batches, which may be changed but not kept. */
  void scan(Leaf column, Consumer<Rows> batches) {
    Rows batch = new Rows(column);
    for (RowSource source = stored(column).read(column); source.next(batch); batch.clear()) {
      batches.accept(batch);
    }
  }

  /** Passes on each run of a column's rows that lies between the dropped ones. */
  void scanWithout(Leaf column, RoaringBitmap dropped, Selection.RunConsumer runs) {
    Rows batch = new Rows(column);
    PeekableIntIterator gaps = dropped.getIntIterator();
    int first = 0;
    for (RowSource source = stored(column).read(column); source.next(batch); batch.clear()) {
      int count = batch.count();
      for (int start = 0; start < count; ) {
        boolean hasGap = gaps.hasNext() && gaps.peekNext() - first < count;
        int end = hasGap ? gaps.next() - first : count;
        if (end > start) {
          runs.accept(batch, start, end);
        }
        start = end + 1;
      }
      first += count;
    }
  }

  /** Whether an address column names a row of any of these fragments. */
  boolean namesAnyOf(Leaf addresses, RoaringBitmap fragments) {
    Rows batch = new Rows(addresses);
    for (RowSource source = stored(addresses).read(addresses); source.next(batch); batch.clear()) {
      for (int row = 0; row < batch.count(); row++) {
        if (fragments.contains((int) AddressMap.fragmentOf(batch.values().integer(row)))) {
          return true;
        }
      }
    }
    return false;
  }
}
