package io.laketender.table.lance.internal.layout;

import com.github.luben.zstd.Zstd;
import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.DeletionFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Type;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads the offsets of a fragment's deleted rows, from a Roaring bitmap or from an Arrow file of
 * one 32-bit column. The latter is decoded on the heap, since Arrow's allocator needs a JVM flag.
 *
 * @see <a href="https://lance.org/format/table/#deletion-files">Deletion files</a>
 */
public final class DeletionFiles {
  private static final ByteBuffer ARROW_MAGIC =
      StandardCharsets.US_ASCII.encode("ARROW1").asReadOnlyBuffer();
  private static final int CONTINUATION = -1;
  private static final long STORED_UNCOMPRESSED = -1;
  private static final int VALUES_BUFFER = 1;
  private static final long MAX_ARROW_ROWS = 1 << 26;

  private DeletionFiles() {}

  /** Whether a fragment has deleted rows that the manifest does not list itself. */
  public static boolean hasFile(DataFragment fragment) {
    return fragment.hasDeletionFile() && !fragment.getDeletionFile().hasInline();
  }

  /** The deleted rows, if there are any, checked against what the manifest says. */
  public static RoaringBitmap read(ObjectStore store, FilePaths paths, DataFragment fragment) {
    if (!fragment.hasDeletionFile()) {
      return new RoaringBitmap();
    }
    Location location = hasFile(fragment) ? paths.deletionFileOf(fragment) : paths.folder();
    RoaringBitmap deleted =
        hasFile(fragment)
            ? decode(location, store.readAll(location), fragment)
            : Bitmaps.decode(
                location, fragment.getDeletionFile().getInline().asReadOnlyByteBuffer());
    long expected = fragment.getDeletionFile().getDeletedRows();
    if (expected != 0 && expected != deleted.getLongCardinality()) {
      throw new DamagedFileException(
          location,
          "it lists %d rows, but the manifest says %d"
              .formatted(deleted.getLongCardinality(), expected));
    }
    if (!deleted.isEmpty()
        && fragment.getPhysicalRows() != 0
        && Integer.toUnsignedLong(deleted.last()) >= fragment.getPhysicalRows()) {
      throw new DamagedFileException(location, "it lists a row beyond the end of its fragment");
    }
    return deleted;
  }

  private static RoaringBitmap decode(Location location, byte[] content, DataFragment fragment) {
    if (fragment.getDeletionFile().getKind() == DeletionFile.Kind.ROARING) {
      return Bitmaps.decode(location, ByteBuffer.wrap(content));
    }
    try {
      return decodeArrow(ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN));
    } catch (RuntimeException e) {
      // Flatbuffers are not validated, so damage shows as whatever a bad offset leads to.
      throw new DamagedFileException(location, "it is no Arrow file of row offsets", e);
    }
  }

  private static RoaringBitmap decodeArrow(ByteBuffer file) {
    int magic = file.limit() - ARROW_MAGIC.limit();
    require(file.slice(magic, ARROW_MAGIC.limit()).equals(ARROW_MAGIC));
    int footerEnd = magic - Integer.BYTES;
    int footerLength = file.getInt(footerEnd);
    Footer footer = Footer.getRootAsFooter(file.slice(footerEnd - footerLength, footerLength));
    require(footer.recordBatchesLength() == 1 && footer.schema().fieldsLength() == 1);
    require(footer.schema().fields(0).typeType() == Type.Int);
    require(((Int) footer.schema().fields(0).type(new Int())).bitWidth() == Integer.SIZE);

    Block block = footer.recordBatches(0);
    int start = Math.toIntExact(block.offset());
    int prefix = file.getInt(start) == CONTINUATION ? 2 * Integer.BYTES : Integer.BYTES;
    Message message =
        Message.getRootAsMessage(file.slice(start + prefix, block.metaDataLength() - prefix));
    require(message.headerType() == MessageHeader.RecordBatch);
    RecordBatch batch = (RecordBatch) message.header(new RecordBatch());
    require(batch.length() <= MAX_ARROW_ROWS && batch.nodes(0).nullCount() == 0);
    if (batch.length() == 0) {
      return new RoaringBitmap();
    }
    IntBuffer values = values(file, start + block.metaDataLength(), batch).asIntBuffer();
    require(values.remaining() >= batch.length());
    int[] offsets = new int[(int) batch.length()];
    values.get(offsets);
    return RoaringBitmap.bitmapOfUnordered(offsets);
  }

  private static ByteBuffer values(ByteBuffer file, int body, RecordBatch batch) {
    Buffer buffer = batch.buffers(VALUES_BUFFER);
    ByteBuffer stored =
        file.slice(Math.toIntExact(body + buffer.offset()), Math.toIntExact(buffer.length()))
            .order(ByteOrder.LITTLE_ENDIAN);
    if (batch.compression() == null) {
      return stored;
    }
    long length = stored.getLong();
    if (length == STORED_UNCOMPRESSED) {
      return stored;
    }
    require(batch.compression().codec() == CompressionType.ZSTD);
    require(length == batch.length() * Integer.BYTES);
    byte[] frame = new byte[stored.remaining()];
    stored.get(frame);
    return ByteBuffer.wrap(Zstd.decompress(frame, (int) length)).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException("not the layout of a deletion file");
    }
  }
}
