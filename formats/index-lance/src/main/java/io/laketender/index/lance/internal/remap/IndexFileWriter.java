package io.laketender.index.lance.internal.remap;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.file.StoredPage;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.write.LeafWriter;
import io.laketender.format.lance.internal.write.NewFile;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.roaringbitmap.RoaringBitmap;

/** The remapped successor of one index file, with the same schema and file version. */
final class IndexFileWriter {
  private final IndexFileReader source;
  private final NewFile file;
  private final Runnable checkpoint;

  IndexFileWriter(IndexFileReader source, NewFile file, Runnable checkpoint) {
    this.source = source;
    this.file = file;
    this.checkpoint = checkpoint;
  }

  /** Every batch and page passes through here, so this is where a cancellation takes effect. */
  LeafWriter column(Leaf column) {
    return new Cancellable(file.writer(column), checkpoint);
  }

  /** Writes the new addresses of the rows that remain, and returns the positions of the others. */
  RoaringBitmap remapOrDrop(Leaf addresses, AddressMap map) {
    RoaringBitmap dropped = new RoaringBitmap();
    remap(addresses, map::apply, dropped);
    return dropped;
  }

  /** Writes a new address for every row. */
  void remapInPlace(Leaf addresses, AddressMap map) {
    remap(addresses, map::applyOrBury, new RoaringBitmap());
  }

  /** Writes a column less some rows. If there are none, its pages are moved as they are. */
  void copyWithout(Leaf column, RoaringBitmap dropped) {
    LeafWriter writer = column(column);
    if (dropped.isEmpty()) {
      source.stored(column).pages().forEach(writer::copy);
    } else {
      source.scanWithout(column, dropped, writer::append);
    }
    writer.flush();
  }

  void copyAllBut(Leaf rewritten) {
    source.schema().leaves().stream()
        .filter(column -> !column.equals(rewritten))
        .forEach(column -> copyWithout(column, new RoaringBitmap()));
  }

  /** Ends the file and returns its size. */
  long finish(long rows, List<Slice> extraBuffers) {
    source.schema().leaves().forEach(column -> column(column).finish());
    return file.finish(rows, extraBuffers).file().size();
  }

  private void remap(Leaf addresses, LongUnaryOperator map, RoaringBitmap dropped) {
    LeafWriter writer = column(addresses);
    Rows batch = new Rows(addresses);
    RowSource rows = source.stored(addresses).read(addresses);
    for (int first = 0; rows.next(batch); batch.clear()) {
      MalformedException.require(!batch.definition().any(), "a row address in it is null");
      byte[] values = batch.values().data().array();
      int kept = 0;
      for (int row = 0; row < batch.count(); row++) {
        long address = map.applyAsLong(Bytes.getLong(values, row * Long.BYTES));
        if (address == AddressMap.GONE) {
          dropped.add(first + row);
        } else {
          Bytes.putLong(values, kept++ * Long.BYTES, address);
        }
      }
      writer.append(batch, 0, kept);
      first += batch.count();
    }
    writer.flush();
  }

  private record Cancellable(LeafWriter writer, Runnable checkpoint) implements LeafWriter {
    @Override
    public void append(Rows rows, int fromRow, int toRow) {
      checkpoint.run();
      writer.append(rows, fromRow, toRow);
    }

    @Override
    public void copy(StoredPage page) {
      checkpoint.run();
      writer.copy(page);
    }

    @Override
    public void flush() {
      writer.flush();
    }

    @Override
    public void finish() {
      writer.finish();
    }
  }
}
