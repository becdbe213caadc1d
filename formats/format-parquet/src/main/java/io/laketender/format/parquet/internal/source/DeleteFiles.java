package io.laketender.format.parquet.internal.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.DatedDeletes;
import io.laketender.format.parquet.internal.model.DeleteFile;
import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.model.FileNames;
import io.laketender.format.parquet.internal.model.ParquetSchema;
import io.laketender.format.parquet.internal.model.WrittenDeletes;
import io.laketender.format.parquet.internal.page.Chunk;
import io.laketender.format.parquet.internal.page.ChunkInput;
import io.laketender.format.parquet.internal.page.ChunkReader;
import io.laketender.format.parquet.internal.page.ChunkWriter;
import io.laketender.format.parquet.internal.page.Compression;
import io.laketender.format.parquet.internal.page.Footer;
import io.laketender.format.parquet.internal.page.InputFile;
import io.laketender.format.parquet.internal.page.Leaf;
import io.laketender.format.parquet.internal.page.OutputChunk;
import io.laketender.format.parquet.internal.page.Page;
import io.laketender.format.parquet.internal.page.ParquetWriter;
import io.laketender.format.parquet.internal.page.Scratch;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Reads and writes the files that list deleted positions. */
public final class DeleteFiles {
  /** Takes a deleted position, and its snapshot if the file names one. */
  public interface Sink {
    void accept(long position, @Nullable Long snapshot);
  }

  private static final List<Column> COLUMNS =
      List.of(
          Column.of(2147483646, "file_path", "varchar"),
          Column.of(2147483645, "pos", "int64"),
          EmbeddedColumn.SNAPSHOT_ID.column());
  private static final int POSITION = 1;
  private static final int SNAPSHOT = 2;

  private DeleteFiles() {}

  /** DuckLake finds the columns by position, and tells the third by its name. */
  public static void read(FileAccess access, DeleteFile file, Sink sink) {
    if (file.format() == DeleteFile.Format.PUFFIN) {
      // These are not encrypted in any lake.
      DeletionVectors.read(
          InputFile.of(access.context().store(), file.location(), file.sizeBytes(), null), sink);
      return;
    }
    InputFile input = access.open(file.location(), file.sizeBytes());
    Footer footer = Footer.read(input);
    List<Leaf> leaves = Leaf.of(footer.metadata().getSchema());
    boolean dated =
        leaves.size() > SNAPSHOT
            && leaves.get(SNAPSHOT).path().equals(List.of(COLUMNS.get(SNAPSHOT).name()));
    long[] positions = numbers(input, footer, POSITION);
    long[] snapshots = dated ? numbers(input, footer, SNAPSHOT) : null;
    for (int index = 0; index < positions.length; index++) {
      if (positions[index] < 0 || positions[index] > Integer.MAX_VALUE) {
        throw new DamagedFileException(
            file.location(), "it lists the position " + positions[index]);
      }
      sink.accept(positions[index], snapshots == null ? null : snapshots[index]);
    }
  }

  public static DeletedRows read(FileAccess access, DatedDeletes deletes) {
    DeletedRows rows = new DeletedRows();
    for (DatedDeletes.Dated dated : deletes.files()) {
      read(
          access,
          dated.file(),
          (position, snapshot) ->
              rows.add(position, requireNonNullElse(snapshot, dated.snapshot())));
    }
    for (Deletion deletion : deletes.inlined()) {
      rows.add(deletion.position(), requireNonNull(deletion.snapshot()));
    }
    return rows;
  }

  /** Writes at least one position, and reads the file back. */
  public static WrittenDeletes write(
      FileAccess access, Location directory, Location dataFile, DeletedRows rows) {
    int[] sorted = rows.positions().toArray();
    long[] positions = IntStream.of(sorted).asLongStream().toArray();
    long[] snapshots = rows.snapshotsOf(sorted);
    List<SchemaElement> schema = ParquetSchema.of(COLUMNS).orElseThrow();
    List<Leaf> leaves = Leaf.of(schema);
    int count = sorted.length;
    Location location = FileNames.deleteFile(access.context(), directory);
    try (ParquetWriter writer = access.create(location, schema)) {
      writer.add(
          List.of(
              encode(leaves.get(0), Page.repeating(dataFile.toString(), count), count),
              encode(leaves.get(POSITION), Page.ofLongs(positions), 0),
              encode(leaves.get(SNAPSHOT), Page.ofLongs(snapshots), count)));
      writer.endRowGroup(count);
      InputFile stored = access.open(location, writer.finish().fileSize());
      Footer footer = Footer.read(stored);
      if (!Arrays.equals(numbers(stored, footer, POSITION), positions)
          || !Arrays.equals(numbers(stored, footer, SNAPSHOT), snapshots)) {
        throw new LaketenderException(
            location + " does not read back as it was written; check the storage and run again");
      }
      LongSummaryStatistics range = LongStream.of(snapshots).summaryStatistics();
      return new WrittenDeletes(
          location,
          count,
          footer.fileSize(),
          footer.size(),
          footer.rowGroups(),
          range.getMin(),
          range.getMax());
    }
  }

  private static OutputChunk encode(Leaf leaf, Page page, int dictionaryLimit) {
    return new ChunkWriter(
            leaf,
            new ChunkWriter.Style(Compression.SNAPPY, dictionaryLimit, false),
            new Scratch(),
            null)
        .append(page)
        .finish();
  }

  private static long[] numbers(InputFile input, Footer footer, int column) {
    List<Leaf> leaves = Leaf.of(footer.metadata().getSchema());
    if (leaves.size() <= column || leaves.get(column).type() != Type.INT64) {
      throw new DamagedFileException(
          footer.location(), "it does not have the columns of a delete file");
    }
    LongStream.Builder numbers = LongStream.builder();
    Scratch scratch = new Scratch();
    for (RowGroup group : footer.metadata().getRow_groups()) {
      Chunk chunk = Chunk.of(group.getColumns().get(column).getMeta_data());
      if (!Compression.supports(chunk.codec())) {
        throw new UnsupportedTableException(
            "%s is compressed with %s; use the DuckLake extension to rewrite its data file"
                .formatted(footer.location(), chunk.codec()));
      }
      new ChunkReader(footer.location(), leaves.get(column), chunk, scratch)
          .read(
              ChunkInput.fetching(input, chunk, scratch),
              group.getNum_rows(),
              page -> page.longs().forEach(numbers));
    }
    return numbers.build().toArray();
  }
}
