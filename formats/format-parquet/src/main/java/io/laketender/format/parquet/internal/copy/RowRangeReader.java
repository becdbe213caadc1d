package io.laketender.format.parquet.internal.copy;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.parquet.internal.page.Chunk;
import io.laketender.format.parquet.internal.page.ChunkInput;
import io.laketender.format.parquet.internal.page.ChunkReader;
import io.laketender.format.parquet.internal.page.Page;
import io.laketender.format.parquet.internal.page.Scratch;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decodes the columns of the row group that a range is part of. */
final class RowRangeReader {
  private final ObjectStore store;
  private final RowRange range;
  private final Location file;
  private final long start;
  private final BitSet keptRows;
  private final @Nullable ByteBuffer wholeGroup;

  /**
   * Fetches the whole row group with one read, if there is room for it.
   *
   * @param room null to fetch each page only when it is decoded
   */
  RowRangeReader(ObjectStore store, RowRange range, @Nullable ByteBuffer room) {
    this.store = store;
    this.range = range;
    file = range.source().file().location();
    start = range.group().start();
    keptRows = range.keptRows();
    wholeGroup = room;
    if (room != null) {
      store.read(file, start, room);
    }
  }

  BitSet keptRows() {
    return keptRows;
  }

  /** Hands over the pages of the whole row group, deleted rows included. */
  void decode(OutputColumn column, Scratch scratch, Consumer<Page> consumer) {
    column
        .chunk(range)
        .ifPresentOrElse(
            chunk ->
                new ChunkReader(file, column.leaf(), chunk, scratch)
                    .read(input(chunk, scratch), range.group().rows(), consumer),
            () -> consumer.accept(column.implied(range)));
  }

  private ChunkInput input(Chunk chunk, Scratch scratch) {
    return wholeGroup == null
        ? ChunkInput.fetching(store, file, chunk, scratch)
        : ChunkInput.of(wholeGroup.slice((int) (chunk.start() - start), (int) chunk.length()));
  }
}
