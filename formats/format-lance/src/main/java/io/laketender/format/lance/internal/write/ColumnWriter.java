package io.laketender.format.lance.internal.write;

import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.SymbolTable;
import io.laketender.format.lance.internal.file.CompressionCheck;
import io.laketender.format.lance.internal.file.FileAssembler;
import io.laketender.format.lance.internal.file.PageCut;
import io.laketender.format.lance.internal.file.StoredPage;
import io.laketender.format.lance.internal.page.EncodedPage;
import io.laketender.format.lance.internal.page.PageEncoder;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Gathers the rows of one column into full pages. */
public final class ColumnWriter {
  private final FileAssembler file;
  private final int column;
  private final Supplier<PageEncoder> encoders;
  private final PageEncoder encoder;
  private final PageLimit limit;
  private final Rows pending;
  private final Runnable awaitTurn;

  ColumnWriter(
      FileAssembler file, int column, Leaf leaf, Supplier<PageEncoder> encoders, PageLimit limit) {
    this(file, column, leaf, encoders, limit, () -> {});
  }

  private ColumnWriter(
      FileAssembler file,
      int column,
      Leaf leaf,
      Supplier<PageEncoder> encoders,
      PageLimit limit,
      Runnable awaitTurn) {
    this.file = file;
    this.column = column;
    this.encoders = encoders;
    this.limit = limit;
    this.awaitTurn = awaitTurn;
    encoder = encoders.get();
    pending = new Rows(leaf);
  }

  /**
   * A writer to the same column for another thread that filters pages, which calls {@code
   * awaitTurn} before each write.
   */
  ColumnWriter sibling(Runnable awaitTurn) {
    return new ColumnWriter(
        file, column, pending.leaf(), encoders, limit.forFiltering(), awaitTurn);
  }

  void append(Rows rows, int fromRow, int toRow) {
    SymbolTable symbols = rows.values().symbols();
    if (!Objects.equals(symbols, pending.values().symbols())) {
      flush();
    }
    pending.values().codedWith(symbols);
    pending.values().data().expect(limit.capacityFor(rows));
    pending.append(rows, fromRow, toRow);
    if (limit.isReachedBy(pending) && pending.entries() % pending.leaf().fanOut() == 0) {
      flush();
    }
  }

  /** Moves a page here as it is, after the rows so far. */
  public void copy(StoredPage page) {
    CompressionCheck.require(page, pending.leaf());
    flush();
    file.copy(column, page);
  }

  /** Moves some rows of a page here as they are, after the rows so far. */
  public void copy(PageCut cut) {
    flush();
    file.copy(column, cut);
  }

  void flush() {
    if (pending.entries() > 0) {
      List<EncodedPage> pages = encoder.encode(pending);
      awaitTurn.run();
      pages.forEach(page -> file.add(column, page));
      encoder.recycle();
    }
    pending.clear();
  }

  /** Writes the last rows, and passes their buffer on. */
  void finish() {
    flush();
    pending.values().data().release();
  }

  long rowsWritten() {
    return file.rows(column);
  }
}
