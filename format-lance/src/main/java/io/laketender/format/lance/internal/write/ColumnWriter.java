package io.laketender.format.lance.internal.write;

import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.SymbolTable;
import io.laketender.format.lance.internal.file.FileAssembler;
import io.laketender.format.lance.internal.file.StoredPage;
import io.laketender.format.lance.internal.page.PageEncoder;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.Objects;

/** Gathers the rows of one column into full pages. */
public final class ColumnWriter {
  /** Bounds a page of values that take no memory, such as nulls of the null type. */
  private static final int MAX_ENTRIES = 1 << 22;

  private final FileAssembler file;
  private final int column;
  private final PageEncoder encoder;
  private final long pageBytes;
  private final Rows pending;

  ColumnWriter(FileAssembler file, int column, Leaf leaf, PageEncoder encoder, long pageBytes) {
    this.file = file;
    this.column = column;
    this.encoder = encoder;
    this.pageBytes = pageBytes;
    pending = new Rows(leaf);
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

  void flush() {
    if (pending.entries() > 0) {
      encoder.encode(pending).forEach(page -> file.add(column, page));
    }
    pending.clear();
  }

  long rowsWritten() {
    return file.rows(column);
  }
}
