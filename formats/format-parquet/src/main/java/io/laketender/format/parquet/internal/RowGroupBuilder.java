package io.laketender.format.parquet.internal;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.parquet.internal.page.Chunk;
import io.laketender.format.parquet.internal.page.ChunkWriter;
import io.laketender.format.parquet.internal.page.Compression;
import io.laketender.format.parquet.internal.page.Leaf;
import io.laketender.format.parquet.internal.page.OutputChunk;
import io.laketender.format.parquet.internal.page.ParquetWriter;
import io.laketender.format.parquet.internal.page.RowFilter;
import io.laketender.format.parquet.internal.page.Scratch;
import io.laketender.format.parquet.internal.page.Summary;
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
  private final List<Piece> pieces;

  RowGroupBuilder(
      List<OutputColumn> columns, Compression compression, boolean versionTwo, List<Piece> pieces) {
    this.columns = columns;
    this.compression = compression;
    this.versionTwo = versionTwo;
    this.pieces = pieces;
  }

  long rows() {
    return pieces.stream().mapToLong(Piece::rows).sum();
  }

  /** About the most memory that {@link #build} takes. */
  long memory() {
    long stored = 0;
    long decoded = 0;
    for (OutputColumn column : columns) {
      if (copied(column).flatMap(metadata -> stated(column, metadata)).isEmpty()) {
        List<Chunk> chunks = chunksOf(column);
        stored += chunks.stream().mapToLong(Chunk::length).sum();
        decoded =
            Math.max(decoded, chunks.stream().mapToLong(Chunk::uncompressedLength).max().orElse(0));
      }
    }
    return 2 * stored + decoded + PAGE_BUFFERS_BYTES;
  }

  /** Makes all chunks in memory, where they stay until the scratch is next used. */
  List<OutputChunk> build(RewriteContext context, Scratch scratch) {
    scratch.clearOutput();
    List<PieceReader> inputs =
        isOneCleanGroup() ? openUnread(context.store()) : openAndRead(context, scratch);
    return columns.stream()
        .map(column -> chunk(context.store(), column, inputs, scratch, null))
        .toList();
  }

  /** For a group that does not fit in memory: writes it page by page, one column after another. */
  void stream(ObjectStore store, DataFileWriter files) {
    ParquetWriter file = files.fileFor(pieces.stream().mapToLong(Piece::storedBytes).sum());
    List<PieceReader> inputs = openUnread(store);
    Scratch scratch = new Scratch();
    for (OutputColumn column : columns) {
      file.add(List.of(chunk(store, column, inputs, scratch, file)));
      scratch.clearOutput();
    }
    file.endRowGroup(rows());
  }

  private OutputChunk chunk(
      ObjectStore store,
      OutputColumn column,
      List<PieceReader> inputs,
      Scratch scratch,
      @Nullable ParquetWriter file) {
    Optional<ColumnMetaData> copied = copied(column);
    if (copied.isPresent()) {
      return copy(store, column, copied.get(), inputs.get(0), scratch);
    }
    ChunkWriter writer = new ChunkWriter(column.leaf(), style(column), scratch, file);
    for (PieceReader input : inputs) {
      input.decode(column, scratch, new RowFilter(column.leaf(), input.keptRows(), writer));
    }
    return writer.finish();
  }

  /** The footer entry of the one chunk that can serve as this column's, if there is one. */
  private Optional<ColumnMetaData> copied(OutputColumn column) {
    Piece only = pieces.get(0);
    OptionalInt index = column.chunkIn(only);
    if (!isOneCleanGroup() || index.isEmpty()) {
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
    String writer = pieces.get(0).source().writer();
    Leaf leaf = column.leaf();
    boolean simple =
        leaf.path().size() == 1 + 2 * leaf.maxRepetition() && leaf.maxRepetition() <= 1;
    return writer.equals(ParquetWriter.CREATED_BY) || (writer.startsWith("DuckDB") && simple)
        ? Summary.stated(leaf, metadata)
        : Optional.empty();
  }

  private OutputChunk copy(
      ObjectStore store,
      OutputColumn column,
      ColumnMetaData metadata,
      PieceReader input,
      Scratch scratch) {
    Location file = pieces.get(0).source().file().location();
    Optional<Summary> stated = stated(column, metadata);
    if (stated.isPresent()) {
      return OutputChunk.copyOf(store, file, metadata, stated.get());
    }
    Summary summary = new Summary(column.leaf());
    input.decode(column, scratch, summary::add);
    return OutputChunk.copyOf(
        store, file, metadata.deepCopy().setStatistics(summary.toStatistics()), summary);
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
    boolean knownToBeVaried = pieces.size() == 1 && !chunks.isEmpty() && !anyDictionary;
    return new ChunkWriter.Style(
        compression,
        knownToBeVaried ? 0 : (int) (rows() / VALUES_PER_DICTIONARY_ENTRY),
        versionTwo);
  }

  private List<Chunk> chunksOf(OutputColumn column) {
    List<Chunk> chunks = new ArrayList<>(pieces.size());
    for (Piece piece : pieces) {
      column.chunk(piece).ifPresent(chunks::add);
    }
    return chunks;
  }

  private List<PieceReader> openUnread(ObjectStore store) {
    return pieces.stream().map(piece -> new PieceReader(store, piece, null)).toList();
  }

  private List<PieceReader> openAndRead(RewriteContext context, Scratch scratch) {
    ByteBuffer room =
        scratch.inputRoom(
            pieces.stream().mapToInt(RowGroupBuilder::storedLength).reduce(0, Math::addExact));
    List<Map.Entry<Piece, ByteBuffer>> slices = new ArrayList<>();
    int offset = 0;
    for (Piece piece : pieces) {
      slices.add(Map.entry(piece, room.slice(offset, storedLength(piece))));
      offset += storedLength(piece);
    }
    return Reads.all(
        context,
        slices,
        slice -> new PieceReader(context.store(), slice.getKey(), slice.getValue()));
  }

  private boolean isOneCleanGroup() {
    return pieces.size() == 1 && pieces.get(0).isCopyable();
  }

  private static int storedLength(Piece piece) {
    return Math.toIntExact(piece.group().end() - piece.group().start());
  }
}
