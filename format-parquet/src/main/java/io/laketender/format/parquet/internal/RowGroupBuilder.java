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

/** Makes the chunks of one output row group: copied where possible, else filtered and joined. */
final class RowGroupBuilder {
  /** DuckDB keeps a dictionary while at most one value in five is distinct. */
  private static final int VALUES_PER_DICTIONARY_ENTRY = 5;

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
        List<Chunk> chunks =
            pieces.stream().flatMap(piece -> column.chunk(piece).stream()).toList();
        stored += chunks.stream().mapToLong(Chunk::length).sum();
        decoded =
            Math.max(
                decoded,
                chunks.stream().mapToLong(chunk -> chunk.decodedBytes(column.leaf())).sum());
      }
    }
    return 2 * stored + Math.max(decoded, 2 * rows() * Long.BYTES);
  }

  List<OutputChunk> build(RewriteContext context, Scratch scratch) {
    List<PieceReader> inputs = open(context, scratch);
    return columns.stream()
        .map(
            column ->
                copied(column)
                    .map(
                        metadata -> copy(context.store(), column, metadata, inputs.get(0), scratch))
                    .orElseGet(() -> encode(column, inputs, scratch)))
        .toList();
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

  private OutputChunk encode(OutputColumn column, List<PieceReader> inputs, Scratch scratch) {
    ChunkWriter writer = new ChunkWriter(column.leaf(), style(column), scratch);
    for (PieceReader input : inputs) {
      input.decode(column, scratch, new RowFilter(column.leaf(), input.keptRows(), writer));
    }
    return writer.finish();
  }

  private ChunkWriter.Style style(OutputColumn column) {
    if (column.embedded() == EmbeddedColumn.ROW_ID) {
      // As deltas, rising ids take almost no space and no time.
      return new ChunkWriter.Style(compression, 0, true);
    }
    List<Chunk> chunks = pieces.stream().flatMap(piece -> column.chunk(piece).stream()).toList();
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

  /** Reads the pieces' row groups whole, unless there is just one and it may be copied. */
  private List<PieceReader> open(RewriteContext context, Scratch scratch) {
    if (isOneCleanGroup()) {
      scratch.startRowGroup(0);
      return List.of(new PieceReader(context.store(), pieces.get(0), null));
    }
    ByteBuffer room =
        scratch.startRowGroup(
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
