package io.laketender.format.parquet.internal.copy;

import io.laketender.format.parquet.internal.page.Chunk;
import io.laketender.format.parquet.internal.page.ChunkInput;
import io.laketender.format.parquet.internal.page.ChunkReader;
import io.laketender.format.parquet.internal.page.InputFile;
import io.laketender.format.parquet.internal.page.Leaf;
import io.laketender.format.parquet.internal.page.Page;
import io.laketender.format.parquet.internal.page.Scratch;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the columns of the row group that a range is part of. */
final class RowRangeReader {
  private final RowRange range;
  private final InputFile file;
  private final BitSet keptRows;
  private final @Nullable ByteBuffer wholeGroup;

  /**
   * Fetches the whole row group with one read, if there is room for it.
   *
   * @param room null to fetch each page only when it is needed
   */
  RowRangeReader(RowRange range, @Nullable ByteBuffer room) {
    this.range = range;
    file = range.source().input();
    keptRows = range.keptRows();
    wholeGroup = room;
    if (room != null) {
      file.reader().read(range.group().start(), room);
    }
  }

  BitSet keptRows() {
    return keptRows;
  }

  /** Hands over the pages of the whole row group, deleted rows included, in the output's levels. */
  void decode(OutputColumn column, Scratch scratch, Consumer<Page> consumer) {
    OptionalInt index = column.chunkIn(range);
    if (index.isEmpty()) {
      consumer.accept(column.implied(range));
      return;
    }
    Chunk chunk = range.group().chunks().get(index.getAsInt());
    Leaf stored = range.source().shape().leaves().get(index.getAsInt());
    int[] levels = stored.definitionsIn(column.leaf());
    new ChunkReader(file.location(), stored, chunk, scratch)
        .read(
            input(chunk, scratch),
            range.group().rows(),
            stored.maxDefinition() == column.leaf().maxDefinition()
                ? consumer
                : page -> consumer.accept(page.redefined(levels)));
  }

  ChunkInput input(Chunk chunk, Scratch scratch) {
    if (wholeGroup == null) {
      return ChunkInput.fetching(file, chunk, scratch);
    }
    int offset = (int) (chunk.start() - range.group().start());
    return ChunkInput.of(wholeGroup.slice(offset, (int) chunk.length()), file.key());
  }
}
