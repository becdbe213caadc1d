package io.laketender.format.lance.internal.blob;

import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.file.FileBytes;
import io.laketender.format.lance.internal.file.OpenFile;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Where a blob lies. The first blob format has only a position and a size, in the data file itself.
 *
 * @param id of the sidecar file, or for an external blob of its base path
 */
public record BlobRef(Place place, long position, long size, long id) {
  /** In the order of their stored numbers. */
  public enum Place {
    DATA_FILE,
    SHARED_SIDECAR,
    OWN_SIDECAR,
    EXTERNAL
  }

  private static final int PIECE = 4 << 20;
  private static final List<Place> PLACES = List.of(Place.values());

  /** The sidecar with this id, which lies in a folder named after its data file. */
  public static Location sidecar(Location dataFile, long id) {
    String bits =
        Long.toBinaryString(Integer.toUnsignedLong(Integer.reverse((int) id)) | 1L << 32)
            .substring(1);
    return dataFile
        .parent()
        .resolve(dataFile.name().replaceFirst("\\.lance$", "") + "/" + bits + ".blob");
  }

  /** A copy of some rows in which every reference to bytes that the table owns is replaced. */
  public static Rows map(Rows batch, int fromRow, int toRow, UnaryOperator<BlobRef> replace) {
    Rows rows = batch.range(fromRow, toRow);
    Values values = rows.values();
    boolean second = values.shape().isVariable();
    rows.forEachValid(
        slot -> {
          BlobRef stored = parse(values.slice(slot, slot + 1), second);
          if (stored.place != Place.EXTERNAL
              && (stored.size != 0 || stored.place != Place.DATA_FILE)) {
            replace.apply(stored).overwrite(values.data().array(), values.start(slot), second);
          }
        });
    return rows;
  }

  /** Passes on the blob's bytes, a piece at a time. */
  public void read(OpenFile dataFile, ObjectStore store, Consumer<Slice> pieces) {
    long start = place == Place.OWN_SIDECAR ? 0 : position;
    for (long done = 0; done < size; done += PIECE) {
      long length = Math.min(PIECE, size - done);
      pieces.accept(
          place == Place.DATA_FILE
              ? dataFile.bytes().read(start + done, length)
              : FileBytes.fetch(store, sidecar(dataFile.location(), id), start + done, length));
    }
  }

  public BlobRef at(long newPosition, long newId) {
    return new BlobRef(place, newPosition, size, newId);
  }

  private static BlobRef parse(Slice in, boolean second) {
    if (!second) {
      return new BlobRef(Place.DATA_FILE, in.read(8), in.read(8), 0);
    }
    int place = (int) in.read(1);
    if (place >= PLACES.size()) {
      throw new UnsupportedTableException("blobs of kind " + place + " are not supported");
    }
    return new BlobRef(PLACES.get(place), in.read(8), in.read(8), in.read(4));
  }

  private void overwrite(byte[] stored, int start, boolean second) {
    Bytes.putLong(stored, second ? start + 1 : start, position);
    if (second) {
      Bytes.put(stored, start + 17, 4, id);
    }
  }
}
