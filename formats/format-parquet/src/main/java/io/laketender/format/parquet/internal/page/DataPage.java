package io.laketender.format.parquet.internal.page;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** A decompressed data page. DuckDB's reach 100 MB, so it is decoded a slice at a time. */
record DataPage(
    Leaf leaf,
    int entries,
    ByteBuffer repetitions,
    ByteBuffer definitions,
    Encoding encoding,
    ByteBuffer values) {
  private static final int SLICE_ENTRIES = 1 << 14;
  private static final long SLICE_BYTES = 1 << 18;

  void decode(@Nullable Values dictionary, Consumer<Page> consumer) throws IOException {
    RunReader repetitionLevels = levels(repetitions, leaf.maxRepetition());
    RunReader definitionLevels = levels(definitions, leaf.maxDefinition());
    boolean indexed = encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY;
    RunReader indices = indexed && values.hasRemaining() ? indices() : null;
    ByteBuffer plain =
        indexed
            ? ByteBuffer.allocate(0)
            : ValueEncodings.toPlain(encoding, values, leaf, this::valueCount);
    int step =
        (int)
            Math.max(1, Math.min(SLICE_ENTRIES, entries * SLICE_BYTES / (plain.remaining() + 1L)));
    for (int done = 0; done < entries; done += step) {
      int count = Math.min(step, entries - done);
      int[] repeated = leaf.maxRepetition() == 0 ? null : repetitionLevels.next(count);
      int[] defined = nextDefinitions(definitionLevels, count);
      int valueCount = Page.count(defined, leaf.maxDefinition(), 0, count);
      consumer.accept(
          indices == null || dictionary == null
              ? new Page(
                  count, repeated, defined, Values.take(plain, leaf.width(), valueCount), null)
              : new Page(count, repeated, defined, dictionary, indices.next(valueCount)));
    }
  }

  private RunReader indices() {
    int bitWidth = values.get();
    return new RunReader(values, bitWidth);
  }

  private int valueCount() {
    RunReader levels = levels(definitions, leaf.maxDefinition());
    int valueCount = 0;
    for (int done = 0; done < entries; done += SLICE_ENTRIES) {
      int count = Math.min(SLICE_ENTRIES, entries - done);
      valueCount += Page.count(nextDefinitions(levels, count), leaf.maxDefinition(), 0, count);
    }
    return valueCount;
  }

  private int @Nullable [] nextDefinitions(RunReader levels, int count) {
    return leaf.maxDefinition() == 0 || levels.skipIfAll(leaf.maxDefinition(), count)
        ? null
        : levels.next(count);
  }

  private static RunReader levels(ByteBuffer runs, int max) {
    return new RunReader(runs, HybridRuns.bitWidth(max));
  }
}
