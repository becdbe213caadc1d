package io.laketender.format.lance.internal.write;

import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.SymbolTable;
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
  /** Bounds a page of values that take no memory, such as nulls of the null type. */
  private static final int MAX_ENTRIES = 1 << 22;

  private final FileAssembler file;
  private final int column;
  private final Supplier<PageEncoder> encoders;
  private final PageEncoder encoder;
  private final long pageBytes;
  private final Rows pending;
  private final Runnable awaitTurn;

  ColumnWriter(
      FileAssembler file, int column, Leaf leaf, Supplier<PageEncoder> encoders, long pageBytes) {
    this(file, column, leaf, encoders, pageBytes, () -> {});
  }

  private ColumnWriter(
      FileAssembler file,
      int column,
      Leaf leaf,
      Supplier<PageEncoder> encoders,
      long pageBytes,
      Runnable awaitTurn) {
    this.file = file;
    this.column = column;
    this.encoders = encoders;
    this.pageBytes = pageBytes;
    this.awaitTurn = awaitTurn;
    encoder = encoders.get();
    pending = new Rows(leaf);
    pending.values().data().expect(pageBytes + Math.min(pageBytes, 2L * RowSource.BATCH_BYTES));
  }

  /**
   * A writer to the same column for another thread, which calls {@code awaitTurn} before each
   * write. Its pages may be larger, so that a page that is filtered stays one.
   */
  ColumnWriter sibling(Runnable awaitTurn) {
    return new ColumnWriter(file, column, pending.leaf(), encoders, 2 * pageBytes, awaitTurn);
  }

  void append(Rows rows, int fromRow, int toRow) {
    SymbolTable symbols = rows.values().symbols();
    if (!Objects.equals(symbols, pending.values().symbols())) {
      flush();
    }
    pending.values().codedWith(symbols);
    pending.append(rows, fromRow, toRow);
    boolean full = pending.footprint() >= pageBytes || pending.entries() >= MAX_ENTRIES;
    if (full && pending.entries() % pending.leaf().fanOut() == 0) {
      flush();
    }
  }

  /** Moves a page here as it is, after the rows so far. */
  public void copy(StoredPage page) {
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

  long rowsWritten() {
    return file.rows(column);
  }
}
