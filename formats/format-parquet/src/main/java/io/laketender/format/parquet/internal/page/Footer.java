package io.laketender.format.parquet.internal.page;

import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * A file's metadata.
 *
 * @param size the length stored before the closing magic
 */
public record Footer(Location location, long fileSize, int size, FileMetaData metadata) {
  /** Reads the footer, and checks that it agrees with itself and with the file's size. */
  public static Footer read(InputFile file) {
    ByteBuffer stored = StoredFooter.read(file);
    Footer footer =
        new Footer(
            file.location(), file.size(), stored.remaining(), StoredFooter.decode(file, stored));
    footer.metadata.getSchema().forEach(Footer::dropUnknownType);
    footer.checkRowGroups();
    return footer;
  }

  public long rows() {
    return metadata.getNum_rows();
  }

  public long rowGroups() {
    return metadata.getRow_groupsSize();
  }

  /** The stored bytes of a leaf column. */
  public long columnSize(int leaf) {
    return metadata.getRow_groups().stream()
        .mapToLong(group -> group.getColumns().get(leaf).getMeta_data().getTotal_compressed_size())
        .sum();
  }

  /** Throws unless every page of the file that has a checksum passes it. */
  public void checkChecksums(InputFile file) {
    List<Leaf> leaves = leaves();
    Scratch scratch = new Scratch();
    for (RowGroup group : metadata.getRow_groups()) {
      for (int column = 0; column < leaves.size(); column++) {
        Chunk chunk = Chunk.of(group.getColumns().get(column).getMeta_data());
        new ChunkReader(location, leaves.get(column), chunk, scratch)
            .checkChecksums(ChunkInput.fetching(file, chunk, scratch));
      }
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
                && length <= fileSize - StoredFooter.TRAILER_BYTES - size - start),
        "column %s lies outside the file",
        leaf.path());
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void require(boolean sound, String problem, Object... details) {
    if (!sound) {
      throw new DamagedFileException(location, problem.formatted(details));
    }
  }

  /** DuckDB reads a column of a logical type that it does not know as if it had none. */
  private static void dropUnknownType(SchemaElement element) {
    LogicalType type = element.getLogicalType();
    if (type != null && type.getSetField() == null) {
      element.unsetLogicalType();
    }
  }
}
