package io.laketender.format.lance.internal.write;

import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.file.StoredPage;
import io.laketender.format.lance.internal.read.StoredLeaf;

/** Writes one leaf of a new file. It serves one thread at a time. */
public interface LeafWriter {
  void append(Rows rows, int fromRow, int toRow);

  /** Moves one page of a {@linkplain StoredLeaf#isPaged paged} leaf of this file version. */
  void copy(StoredPage page);

  /** Moves all pages of a leaf of this file version. */
  default void copy(StoredLeaf source) {
    source.values().pages().forEach(this::copy);
  }

  /** Writes the rows so far, even if they make a short page. */
  void flush();

  default void finish() {
    flush();
  }

  /** A leaf of file version 2.1 or later, which is one column. */
  record Structural(ColumnWriter column) implements LeafWriter {
    @Override
    public void append(Rows rows, int fromRow, int toRow) {
      column.append(rows, fromRow, toRow);
    }

    @Override
    public void copy(StoredPage page) {
      column.copy(page);
    }

    /**
     * A writer to the same leaf for another thread, which calls {@code awaitTurn} before each
     * write.
     */
    public Structural sibling(Runnable awaitTurn) {
      return new Structural(column.sibling(awaitTurn));
    }

    @Override
    public void flush() {
      column.flush();
    }

    @Override
    public void finish() {
      column.finish();
    }
  }
}
