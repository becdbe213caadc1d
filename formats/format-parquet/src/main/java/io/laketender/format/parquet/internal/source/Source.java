package io.laketender.format.parquet.internal.source;

import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.page.Footer;
import io.laketender.format.parquet.internal.page.InputFile;
import io.laketender.format.parquet.internal.page.Leaf;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.roaringbitmap.RoaringBitmap;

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
      for (long position : DeleteFiles.positions(access, file.deleteFile())) {
        deleted.add(within(file, position));
      }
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
