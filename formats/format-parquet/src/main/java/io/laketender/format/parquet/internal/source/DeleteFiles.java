package io.laketender.format.parquet.internal.source;

import static java.util.Objects.requireNonNull;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.model.Column;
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
import io.laketender.format.parquet.internal.page.Scratch;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** Reads and writes the files that list deleted positions. */
public final class DeleteFiles {
  private static final List<Column> COLUMNS =
      List.of(
          Column.of(2147483646, "file_path", "varchar"),
          Column.of(2147483645, "pos", "int64"),
          EmbeddedColumn.SNAPSHOT_ID.column());
  private static final int POSITION = 1;
  private static final int SNAPSHOT = 2;

  private DeleteFiles() {}

  static long[] positions(FileAccess access, DeleteFile file) {
    return switch (file.format()) {
      case PUFFIN -> DeletionVector.positions(access.context().store(), file);
      case PARQUET -> {
        InputFile input = access.open(file.location(), file.sizeBytes());
        yield numbers(input, Footer.read(input), POSITION);
      }
    };
  }

  public static List<Deletion> read(FileAccess access, DeleteFile file) {
    if (file.format() == DeleteFile.Format.PARQUET) {
      InputFile input = access.open(file.location(), file.sizeBytes());
      Footer footer = Footer.read(input);
      List<Leaf> leaves = Leaf.of(footer.metadata().getSchema());
      if (leaves.size() > SNAPSHOT
          && leaves.get(SNAPSHOT).path().equals(List.of(COLUMNS.get(SNAPSHOT).name()))) {
        long[] positions = numbers(input, footer, POSITION);
        long[] snapshots = numbers(input, footer, SNAPSHOT);
        return IntStream.range(0, positions.length)
            .mapToObj(index -> new Deletion(positions[index], snapshots[index]))
            .toList();
      }
    }
    return LongStream.of(positions(access, file))
        .mapToObj(position -> new Deletion(position, null))
        .toList();
  }

  public static WrittenDeletes write(
      FileAccess access, Location directory, String dataFilePath, List<Deletion> deletions) {
    SortedMap<Long, Long> earliest = new TreeMap<>();
    deletions.forEach(
        deletion ->
            earliest.merge(
                deletion.position(), requireNonNull(deletion.snapshot(), "snapshot"), Math::min));
    long first = Collections.min(earliest.values());
    long last = Collections.max(earliest.values());
    List<SchemaElement> schema = ParquetSchema.of(COLUMNS).orElseThrow();
    List<Leaf> leaves = Leaf.of(schema);
    int count = earliest.size();
    try (var writer = access.create(FileNames.deleteFile(access.context(), directory), schema)) {
      writer.add(
          List.of(
              encode(leaves.get(0), Page.repeating(dataFilePath, count), count),
              encode(leaves.get(POSITION), page(earliest.keySet()), 0),
              encode(leaves.get(SNAPSHOT), page(earliest.values()), count)));
      writer.endRowGroup(count);
      Footer footer = writer.finish();
      List<Deletion> stored =
          read(
              access,
              new DeleteFile(footer.location(), footer.fileSize(), DeleteFile.Format.PARQUET));
      if (!stored.equals(
          earliest.entrySet().stream()
              .map(entry -> new Deletion(entry.getKey(), entry.getValue()))
              .toList())) {
        throw new LaketenderException(
            footer.location()
                + " does not read back as it was written; check the storage and run again");
      }
      return new WrittenDeletes(
          footer.location(), count, footer.fileSize(), footer.size(), first, last);
    }
  }

  private static Page page(Collection<Long> numbers) {
    return Page.ofLongs(numbers.stream().mapToLong(Long::longValue).toArray());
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

  /** DuckLake finds the columns by position. */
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
