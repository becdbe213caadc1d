package io.laketender.format.parquet.internal.copy;

import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.page.Chunk;
import io.laketender.format.parquet.internal.page.ChunkCopy;
import io.laketender.format.parquet.internal.page.ChunkWriter;
import io.laketender.format.parquet.internal.page.Compression;
import io.laketender.format.parquet.internal.page.Leaf;
import io.laketender.format.parquet.internal.page.OutputChunk;
import io.laketender.format.parquet.internal.page.ParquetWriter;
import io.laketender.format.parquet.internal.page.RowFilter;
import io.laketender.format.parquet.internal.page.Scratch;
import io.laketender.format.parquet.internal.page.Summary;
import io.laketender.format.parquet.internal.source.FileAccess;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Makes the chunks of one output row group: copied where possible, else filtered and joined. */
final class RowGroupBuilder {
  /** DuckDB keeps a dictionary while at most one value in five is distinct. */
  private static final int VALUES_PER_DICTIONARY_ENTRY = 5;

  private static final int PAGE_BUFFERS_BYTES = 4 << 20;

  private static final Set<Encoding> VERSION_ONE_ENCODINGS =
      Set.of(
          Encoding.PLAIN,
          Encoding.RLE,
          Encoding.BIT_PACKED,
          Encoding.PLAIN_DICTIONARY,
          Encoding.RLE_DICTIONARY);

  private final List<OutputColumn> columns;
  private final Compression compression;
  private final boolean versionTwo;
  private final List<RowRange> ranges;

  RowGroupBuilder(
      List<OutputColumn> columns,
      Compression compression,
      boolean versionTwo,
      List<RowRange> ranges) {
    this.columns = columns;
    this.compression = compression;
    this.versionTwo = versionTwo;
    this.ranges = ranges;
  }

  long rows() {
    return ranges.stream().mapToLong(RowRange::rows).sum();
  }

  /** About the most memory that {@link #build} takes. */
  long memory() {
    long stored =
        ranges.stream().mapToLong(range -> range.group().end() - range.group().start()).sum();
    long decoded =
        columns.stream()
            .flatMap(column -> chunksOf(column).stream())
            .mapToLong(Chunk::uncompressedLength)
            .max()
            .orElse(0);
    return 2 * stored + decoded + PAGE_BUFFERS_BYTES;
  }

  /** Makes all chunks in memory, where they stay until the scratch is next used. */
  List<OutputChunk> build(FileAccess access, Scratch scratch) {
    scratch.clearOutput();
    List<RowRangeReader> inputs = openAndRead(access, scratch);
    return columns.stream().map(column -> chunk(column, inputs, scratch, null)).toList();
  }

  /** For a group that does not fit in memory: writes it page by page, one column after another. */
  void stream(DataFileWriter files) {
    ParquetWriter file = files.fileFor(ranges.stream().mapToLong(RowRange::storedBytes).sum());
    List<RowRangeReader> inputs =
        ranges.stream().map(range -> new RowRangeReader(range, null)).toList();
    Scratch scratch = new Scratch();
    for (OutputColumn column : columns) {
      file.add(List.of(chunk(column, inputs, scratch, file)));
      scratch.clearOutput();
    }
    file.endRowGroup(rows());
  }

  private OutputChunk chunk(
      OutputColumn column,
      List<RowRangeReader> inputs,
      Scratch scratch,
      @Nullable ParquetWriter file) {
    Optional<ColumnMetaData> copied = copied(column);
    if (copied.isPresent()) {
      return copy(column, copied.get(), inputs.get(0), scratch, file);
    }
    ChunkWriter writer = new ChunkWriter(column.leaf(), style(column), scratch, file);
    for (RowRangeReader input : inputs) {
      input.decode(column, scratch, new RowFilter(column.leaf(), input.keptRows(), writer));
    }
    return writer.finish();
  }

  /** The footer entry of the one chunk that can serve as this column's, if there is one. */
  private Optional<ColumnMetaData> copied(OutputColumn column) {
    RowRange only = ranges.get(0);
    OptionalInt index = column.chunkIn(only);
    if (!isOneCleanGroup()
        || index.isEmpty()
        || only.source().shape().leaves().get(index.getAsInt()).maxDefinition()
            != column.leaf().maxDefinition()) {
      return Optional.empty();
    }
    return Optional.of(only.group().metadata().get(index.getAsInt()))
        .filter(chunk -> chunk.getCodec() == compression.codec())
        .filter(
            chunk ->
                versionTwo
                    || column.embedded() != null
                    || VERSION_ONE_ENCODINGS.containsAll(chunk.getEncodings()));
  }

  /**
   * Other writers do not tell of NaN, and DuckDB miscounts the nulls below a nested struct, so it
   * is believed only for flat columns and flat lists.
   */
  private Optional<Summary> stated(OutputColumn column, ColumnMetaData metadata) {
    String writer = ranges.get(0).source().writer();
    Leaf leaf = column.leaf();
    boolean simple =
        leaf.path().size() == 1 + 2 * leaf.maxRepetition() && leaf.maxRepetition() <= 1;
    return writer.equals(ParquetWriter.CREATED_BY) || (writer.startsWith("DuckDB") && simple)
        ? Summary.stated(leaf, metadata)
        : Optional.empty();
  }

  private OutputChunk copy(
      OutputColumn column,
      ColumnMetaData metadata,
      RowRangeReader input,
      Scratch scratch,
      @Nullable ParquetWriter file) {
    ChunkCopy copy =
        new ChunkCopy(ranges.get(0).source().input(), column.leaf(), metadata, scratch, file);
    Optional<Summary> stated = stated(column, metadata);
    if (stated.isPresent()) {
      return copy.withStated(input.input(Chunk.of(metadata), scratch), stated.get());
    }
    Summary counted = new Summary(column.leaf());
    input.decode(column, scratch, counted::add);
    return copy.withCounted(input.input(Chunk.of(metadata), scratch), counted);
  }

  private ChunkWriter.Style style(OutputColumn column) {
    if (column.embedded() == EmbeddedColumn.ROW_ID) {
      // As deltas, rising ids take almost no space and no time.
      return new ChunkWriter.Style(compression, 0, true);
    }
    List<Chunk> chunks = chunksOf(column);
    boolean anyDictionary = chunks.stream().anyMatch(Chunk::hasDictionary);
    if (anyDictionary && column.leaf().type() == Type.BYTE_ARRAY) {
      // Long values that a dictionary holds once could fill any memory if they were spelled out.
      return new ChunkWriter.Style(compression, Integer.MAX_VALUE, versionTwo);
    }
    boolean knownToBeVaried = ranges.size() == 1 && !chunks.isEmpty() && !anyDictionary;
    return new ChunkWriter.Style(
        compression,
        knownToBeVaried ? 0 : (int) (rows() / VALUES_PER_DICTIONARY_ENTRY),
        versionTwo);
  }

  private List<Chunk> chunksOf(OutputColumn column) {
    List<Chunk> chunks = new ArrayList<>(ranges.size());
    for (RowRange range : ranges) {
      column.chunk(range).ifPresent(chunks::add);
    }
    return chunks;
  }

  private List<RowRangeReader> openAndRead(FileAccess access, Scratch scratch) {
    ByteBuffer room =
        scratch.inputRoom(
            ranges.stream().mapToInt(RowGroupBuilder::storedLength).reduce(0, Math::addExact));
    List<Map.Entry<RowRange, ByteBuffer>> slices = new ArrayList<>();
    int offset = 0;
    for (RowRange range : ranges) {
      slices.add(Map.entry(range, room.slice(offset, storedLength(range))));
      offset += storedLength(range);
    }
    return access.readAll(slices, slice -> new RowRangeReader(slice.getKey(), slice.getValue()));
  }

  private boolean isOneCleanGroup() {
    return ranges.size() == 1 && ranges.get(0).isCopyable();
  }

  private static int storedLength(RowRange range) {
    return Math.toIntExact(range.group().end() - range.group().start());
  }
}
