package io.laketender.format.lance.internal.rewrite;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.column.Nesting;
import io.laketender.format.lance.internal.column.RowCursor;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A struct's members can lie in different files, each with its own record of which structs are
 * null. A new file has one record, so the members have to agree.
 */
final class ParentCheck {
  private static final int BATCH = 1024;

  private ParentCheck() {}

  static void requireAgreement(OpenFragment source, List<Leaf> leaves) {
    Leaf previous = null;
    for (Leaf leaf : leaves) {
      if (source.stored(leaf).isEmpty() && !source.isOverlaid(leaf)) {
        continue;
      }
      if (previous != null
          && leaf.sharedLayers(previous) > 0
          && !writtenTogether(source, previous, leaf)) {
        compare(source, previous, leaf);
      }
      previous = leaf;
    }
  }

  private static boolean writtenTogether(OpenFragment source, Leaf first, Leaf second) {
    return !source.isOverlaid(first)
        && !source.isOverlaid(second)
        && source
            .stored(first)
            .map(stored -> stored.file().location())
            .equals(source.stored(second).map(stored -> stored.file().location()));
  }

  private static void compare(OpenFragment source, Leaf first, Leaf second) {
    RowCursor firstRows = new RowCursor(first, source.read(first));
    RowCursor secondRows = new RowCursor(second, source.read(second));
    for (long left = source.fragment().rows(); left > 0; left -= BATCH) {
      Rows one = firstRows.take(Math.min(left, BATCH) * first.fanOut());
      Rows other = secondRows.take(Math.min(left, BATCH) * second.fanOut());
      for (int layer = 0; layer < first.sharedLayers(second); layer++) {
        if (!alike(
            Nesting.assemble(one, layer), Nesting.assemble(other, layer), first.isList(layer))) {
          throw new UnsupportedTableException(
              "in fragment "
                  + source.fragment().id()
                  + ", the files of "
                  + first
                  + " and "
                  + second
                  + " disagree about which parents are null or how long their lists are");
        }
      }
    }
  }

  private static boolean alike(Nesting.Layer one, Nesting.Layer other, boolean list) {
    return one.slots() == other.slots()
        && IntStream.range(0, one.slots())
            .allMatch(
                slot ->
                    one.nulls().get(slot) == other.nulls().get(slot)
                        && (!list
                            || one.offsets().integer(slot + 1)
                                == other.offsets().integer(slot + 1)));
  }
}
