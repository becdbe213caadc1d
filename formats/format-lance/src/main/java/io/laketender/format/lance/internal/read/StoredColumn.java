package io.laketender.format.lance.internal.read;

import io.laketender.core.DamagedFileException;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.file.StoredPage;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.proto.ColumnKind;
import io.laketender.format.lance.internal.proto.ColumnRecord;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The pages of one column of an open file. */
public record StoredColumn(OpenFile file, List<StoredPage> pages) {
  public static StoredColumn of(OpenFile file, int index) {
    return file.reading(
        () -> {
          ColumnRecord column = file.columns().get(index);
          ColumnKind kind = EncodingMessages.kind(column);
          if (kind.getKindCase() == ColumnKind.KindCase.KIND_NOT_SET) {
            throw EncodingMessages.unknown("column encoding", kind);
          }
          List<StoredPage> pages = new ArrayList<>(column.getPagesCount());
          column.getPagesList().forEach(page -> pages.add(new StoredPage(file, page)));
          return new StoredColumn(file, pages);
        });
  }

  public long rows() {
    long rows = 0;
    for (StoredPage page : pages) {
      rows += page.rows();
    }
    return rows;
  }

  public long bytes() {
    return pages.stream().mapToLong(StoredPage::bytes).sum();
  }

  void requireRows(long expected, Leaf leaf) {
    if (rows() != expected) {
      throw new DamagedFileException(
          file.location(),
          "a column of " + leaf + " has " + rows() + " rows, but should have " + expected);
    }
  }

  public RowSource read(Leaf leaf) {
    Iterator<StoredPage> rest = pages.iterator();
    return new RowSource() {
      private RowSource page = out -> false;

      @Override
      public boolean next(Rows out) {
        while (!page.next(out)) {
          if (!rest.hasNext()) {
            return false;
          }
          page = rest.next().read(leaf, false);
        }
        return true;
      }
    };
  }
}
