package io.laketender.format.parquet.internal.page;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.OptionalInt;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * A file's metadata.
 *
 * @param size the length stored before the closing magic
 */
public record Footer(Location location, long fileSize, int size, FileMetaData metadata) {
  static final int MAGIC = 0x31524150; // "PAR1"
  private static final int ENCRYPTED_MAGIC = 0x45524150; // "PARE"
  private static final int TRAILER_BYTES = 8;
  private static final int MAX_BYTES = 256 << 20;
  private static final int FIRST_READ_BYTES = 8 << 10;

  /** Reads the footer, and checks that it agrees with itself and with the file's size. */
  public static Footer read(ObjectStore store, Location location, long fileSize) {
    ByteBuffer tail = tail(store, location, fileSize, FIRST_READ_BYTES);
    if (tail.getInt(tail.limit() - Integer.BYTES) == ENCRYPTED_MAGIC) {
      throw new UnsupportedTableException(
          location + " is encrypted; use the DuckLake extension to rewrite it");
    }
    int size = storedSize(location, fileSize, tail);
    if (size + TRAILER_BYTES > tail.limit()) {
      tail = tail(store, location, fileSize, size + TRAILER_BYTES);
    }
    Footer footer;
    try {
      InputStream bytes =
          new ByteArrayInputStream(
              tail.array(), tail.arrayOffset() + tail.limit() - TRAILER_BYTES - size, size);
      footer = new Footer(location, fileSize, size, Util.readFileMetaData(bytes, size));
    } catch (IOException | RuntimeException e) {
      throw new DamagedFileException(location, "its footer cannot be parsed", e);
    }
    footer.checkRowGroups();
    return footer;
  }

  /** The stored length of an encrypted file's footer, or empty if the file is not encrypted. */
  public static OptionalInt encryptedSize(ObjectStore store, Location location, long fileSize) {
    ByteBuffer tail = tail(store, location, fileSize, TRAILER_BYTES);
    return tail.getInt(Integer.BYTES) == ENCRYPTED_MAGIC
        ? OptionalInt.of(tail.getInt(0))
        : OptionalInt.empty();
  }

  public long rows() {
    return metadata.getNum_rows();
  }

  /** The stored bytes of a leaf column. */
  public long columnSize(int leaf) {
    return metadata.getRow_groups().stream()
        .mapToLong(group -> group.getColumns().get(leaf).getMeta_data().getTotal_compressed_size())
        .sum();
  }

  /** The schema of a local file that is known to be sound. */
  public static List<SchemaElement> schemaOf(Path file) {
    try (FileChannel channel = FileChannel.open(file)) {
      ByteBuffer size = ByteBuffer.allocate(Integer.BYTES).order(LITTLE_ENDIAN);
      long end = channel.size() - TRAILER_BYTES;
      channel.read(size, end);
      return Util.readFileMetaData(
              new BufferedInputStream(
                  Channels.newInputStream(channel.position(end - size.getInt(0)))))
          .getSchema();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Throws unless the file has the rows that the catalog says it has. */
  public Footer requireRows(long expected) {
    require(rows() == expected, "it has %d rows, not %d", rows(), expected);
    return this;
  }

  private void checkRowGroups() {
    List<Leaf> leaves = leaves();
    long rows = 0;
    for (RowGroup group : metadata.getRow_groups()) {
      require(
          group.getColumnsSize() == leaves.size(),
          "a row group has %d of %d columns",
          group.getColumnsSize(),
          leaves.size());
      for (int column = 0; column < leaves.size(); column++) {
        checkChunk(leaves.get(column), group.getColumns().get(column), group.getNum_rows());
      }
      rows += group.getNum_rows();
    }
    requireRows(rows);
  }

  private List<Leaf> leaves() {
    try {
      List<Leaf> leaves = Leaf.of(metadata.getSchema());
      require(leaves.stream().allMatch(leaf -> leaf.element().isSetType()), "a column has no type");
      return leaves;
    } catch (NoSuchElementException e) {
      throw new DamagedFileException(location, "its schema ends too soon", e);
    } catch (IllegalArgumentException e) {
      throw new DamagedFileException(
          location, "its schema cannot be used (" + e.getMessage() + ")", e);
    }
  }

  private void checkChunk(Leaf leaf, ColumnChunk column, long rows) {
    ColumnMetaData chunk = column.getMeta_data();
    if (chunk == null || column.isSetCrypto_metadata() || column.isSetFile_path()) {
      throw new UnsupportedTableException(
          "%s keeps column %s encrypted or in another file; write it again as plain Parquet"
              .formatted(location, leaf.path()));
    }
    long values = chunk.getNum_values();
    require(
        leaf.maxRepetition() == 0 ? values == rows : values >= rows,
        "column %s has %d values for %d rows",
        leaf.path(),
        values,
        rows);
    long start = Chunk.start(chunk);
    long length = chunk.getTotal_compressed_size();
    require(
        rows == 0
            || (start >= Integer.BYTES
                && length > 0
                && length <= fileSize - TRAILER_BYTES - size - start),
        "column %s lies outside the file",
        leaf.path());
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void require(boolean sound, String problem, Object... details) {
    if (!sound) {
      throw new DamagedFileException(location, problem.formatted(details));
    }
  }

  private static int storedSize(Location location, long fileSize, ByteBuffer tail) {
    int size = tail.getInt(tail.limit() - TRAILER_BYTES);
    if (tail.getInt(tail.limit() - Integer.BYTES) != MAGIC
        || size <= 0
        || size > fileSize - TRAILER_BYTES - Integer.BYTES) {
      throw new DamagedFileException(
          location, "its " + fileSize + " bytes do not end in a Parquet footer");
    }
    if (size > MAX_BYTES) {
      throw new UnsupportedTableException(
          location + " has a footer over the limit of 256 MiB; check the file");
    }
    return size;
  }

  private static ByteBuffer tail(ObjectStore store, Location location, long fileSize, int length) {
    if (fileSize < TRAILER_BYTES) {
      throw new DamagedFileException(location, "it is too short to be a Parquet file");
    }
    ByteBuffer tail = ByteBuffer.allocate((int) Math.min(fileSize, length));
    store.read(location, fileSize - tail.capacity(), tail);
    return tail.clear().order(LITTLE_ENDIAN);
  }
}
