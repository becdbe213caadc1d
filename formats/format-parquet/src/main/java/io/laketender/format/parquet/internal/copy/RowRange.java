package io.laketender.format.parquet.internal.copy;

import io.laketender.format.parquet.internal.source.Source;
import io.laketender.format.parquet.internal.source.SourceGroup;
import java.util.BitSet;

/** The live rows among {@code from} (inclusive) to {@code to} of one input row group. */
record RowRange(Source source, SourceGroup group, int from, int to, int rows) {
  static RowRange of(Source source, SourceGroup group, int from, int to) {
    long deleted =
        source
            .deleted()
            .rangeCardinality((long) group.firstRow() + from, (long) group.firstRow() + to);
    return new RowRange(source, group, from, to, to - from - (int) deleted);
  }

  /** Whether the row group can be copied as it is. */
  boolean isCopyable() {
    return rows == group.rows() && !group.metadata().isEmpty();
  }

  long storedBytes() {
    return share(group.end() - group.start());
  }

  long uncompressedBytes() {
    return share(group.uncompressedLength());
  }

  /** The rows to keep, counted from the start of the row group. */
  BitSet keptRows() {
    BitSet kept = new BitSet(to);
    kept.set(from, to);
    var deleted = source.deleted().getIntIterator();
    deleted.advanceIfNeeded(group.firstRow() + from);
    while (deleted.hasNext() && deleted.peekNext() < group.firstRow() + to) {
      kept.clear(deleted.next() - group.firstRow());
    }
    return kept;
  }

  private long share(long bytes) {
    return (long) ((double) bytes * rows / group.rows());
  }
}
