package io.laketender.index.lance.internal.remap;

import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.read.Selection;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.ArrayList;
import java.util.List;

/** Gathers a btree's lookup from its values as they pass in order, so that none is compared. */
final class PageBounds implements Selection.RunConsumer {
  private final int pageRows;
  private final Rows firsts;
  private final Rows lasts;
  private final List<Integer> nullCounts = new ArrayList<>();
  private long rowsLeft;
  private int rowsInPage;
  private int nullsInPage;

  PageBounds(Leaf values, int pageRows) {
    this.pageRows = pageRows;
    this.firsts = new Rows(values);
    this.lasts = new Rows(values);
  }

  /** Says how many values will come, so that the last page can be closed. */
  void expect(long rows) {
    rowsLeft = rows;
  }

  @Override
  public void accept(Rows batch, int fromRow, int toRow) {
    for (int row = fromRow; row < toRow; row++) {
      if (rowsInPage++ == 0) {
        firsts.append(batch, row, row + 1);
      }
      nullsInPage += batch.definition().get(row) == 0 ? 0 : 1;
      if (--rowsLeft == 0 || rowsInPage == pageRows) {
        lasts.append(batch, row, row + 1);
        nullCounts.add(nullsInPage);
        rowsInPage = 0;
        nullsInPage = 0;
      }
    }
  }

  Rows firsts() {
    return firsts;
  }

  Rows lasts() {
    return lasts;
  }

  List<Integer> nullCounts() {
    return nullCounts;
  }
}
