package io.laketender.format.lance.internal.rewrite;

import io.laketender.core.format.RewriteContext;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.read.ReadAhead;
import io.laketender.format.lance.internal.read.Selection;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;

/** A digest of whole rows in any order, for a rewrite that sorts them. */
public final class RowDigest implements Selection.RunConsumer {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final CRC32C checksum = new CRC32C();
  private final long[] hashes;
  private long columnRow;

  private RowDigest(int rows) {
    hashes = new long[rows];
  }

  public static String of(
      List<Leaf> leaves, List<StoredFragment> fragments, RewriteContext context) {
    long rows = 0;
    long sum = 0;
    for (ReadAhead sources = ReadAhead.withPages(fragments, leaves, context); sources.hasNext(); ) {
      OpenFragment source = sources.next();
      RowDigest digest = new RowDigest(Math.toIntExact(source.fragment().liveRows()));
      for (Leaf leaf : leaves) {
        digest.columnRow = -1;
        LeafDigest.scanContent(source, new Rows(leaf), digest, context);
      }
      rows += digest.hashes.length;
      sum += LongStream.of(digest.hashes).sum();
    }
    return rows + ":" + Long.toHexString(sum);
  }

  @Override
  public void accept(Rows batch, int fromRow, int toRow) {
    Rows run = batch.range(fromRow, toRow);
    Leaf leaf = run.leaf();
    int fanOut = leaf.fanOut();
    for (int entry = 0, slot = 0; entry < run.entries(); entry++) {
      int repetition = run.repetition().get(entry);
      int definition = run.definition().get(entry);
      columnRow += repetition == leaf.listsFrom(0) ? 1 : 0;
      int row = (int) (columnRow / fanOut);
      hashes[row] = mixed(hashes[row], 1 + (repetition << Byte.SIZE | definition));
      if (definition == 0) {
        hashes[row] = mixed(hashes[row], hashOf(run.values(), slot));
      }
      slot += leaf.hasSlot(definition) ? 1 : 0;
    }
  }

  /** What lies in the place of a fixed-size list's null item does not count. */
  private long hashOf(Values values, int slot) {
    ValueShape shape = values.shape();
    int depths = shape.dimensions().size();
    checksum.reset();
    if (depths == 0
        || IntStream.range(0, depths).allMatch(depth -> values.itemNulls(depth).extent() == 0)) {
      checksum.update(values.data().array(), values.start(slot), values.length(slot));
      return (long) values.length(slot) << Integer.SIZE | checksum.getValue();
    }
    int items = shape.itemsAt(depths);
    for (int item = slot * items; item < (slot + 1) * items; item++) {
      int depth = 0;
      while (depth < depths
          && values.itemNulls(depth).get(item / (items / shape.itemsAt(depth + 1))) == 0) {
        depth++;
      }
      if (depth < depths) {
        checksum.update(depth);
      } else {
        checksum.update(values.data().array(), item * shape.itemBytes(), shape.itemBytes());
      }
    }
    return (long) values.length(slot) << Integer.SIZE | checksum.getValue();
  }

  private static long mixed(long hash, long value) {
    long product = (hash ^ value) * GOLDEN_RATIO;
    return product ^ product >>> 29;
  }
}
