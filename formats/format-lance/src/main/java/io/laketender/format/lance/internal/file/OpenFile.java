package io.laketender.format.lance.internal.file;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.proto.ColumnRecord;
import io.laketender.format.lance.internal.proto.FileSummary;
import io.laketender.format.lance.internal.proto.PageRecord;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.proto.SkimmedSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/**
 * A data file whose metadata has been read and found to fit. Thread-safe.
 *
 * @see <a href="https://lance.org/format/file/#file-structure">File structure</a>
 */
public record OpenFile(
    FileBytes bytes, FileVersion version, SkimmedSummary skimmed, List<ColumnRecord> columns) {
  private static final int GAP_WORTH_A_REQUEST = 1 << 20;

  /** A {@code size} of 0 is looked up. */
  public static OpenFile open(ObjectStore store, Location location, long size) {
    return blaming(
        location,
        () -> {
          FileBytes bytes = new FileBytes(store, location, size);
          MalformedException.require(
              bytes.size() >= Footer.SIZE, "it is too short for a Lance file");
          Footer footer = Footer.parse(bytes.read(bytes.size() - Footer.SIZE, Footer.SIZE));
          MalformedException.require(footer.globals() > 0, "it has no schema");
          bytes.hold(footer.metadataStart(), bytes.size() - footer.metadataStart());
          SkimmedSummary summary =
              entry(
                  bytes,
                  bytes.read(footer.globalTable(), Footer.TABLE_ENTRY),
                  SkimmedSummary.parser());
          Slice table =
              bytes.read(footer.columnTable(), (long) footer.columns() * Footer.TABLE_ENTRY);
          List<ColumnRecord> columns = new ArrayList<>();
          while (table.remaining() > 0) {
            columns.add(checked(bytes, entry(bytes, table, ColumnRecord.parser())));
          }
          return new OpenFile(bytes, footer.version(), summary, columns);
        });
  }

  public Location location() {
    return bytes.location();
  }

  /** Fetches some of this file's pages now, and those that lie near each other in one request. */
  public void fetch(List<StoredPage> pages) {
    long start = 0;
    long end = 0;
    for (StoredPage page :
        pages.stream().sorted(Comparator.comparingLong(StoredPage::start)).toList()) {
      if (end == 0 || page.start() > end + GAP_WORTH_A_REQUEST) {
        hold(start, end);
        start = page.start();
      }
      end = Math.max(end, page.end());
    }
    hold(start, end);
  }

  /** Undoes {@link #fetch}. No reader of those pages may be used afterwards. */
  public void releasePages() {
    bytes.releasePages();
  }

  /** The schema and the row count. Each call parses the schema. */
  public FileSummary summary() {
    try {
      return FileSummary.newBuilder()
          .setSchema(SchemaRecord.parseFrom(skimmed.getSchema()))
          .setRows(skimmed.getRows())
          .build();
    } catch (InvalidProtocolBufferException e) {
      throw new DamagedFileException(location(), "its metadata does not parse", e);
    }
  }

  /** How many global buffers follow the one with the schema. */
  public int extraBufferCount() {
    return reading(() -> footer().globals() - 1);
  }

  /** Those buffers, which index files use for what is not in rows. */
  public List<Slice> extraBuffers() {
    return reading(
        () -> {
          Slice table =
              bytes.read(
                  footer().globalTable() + Footer.TABLE_ENTRY,
                  (long) extraBufferCount() * Footer.TABLE_ENTRY);
          List<Slice> buffers = new ArrayList<>();
          while (table.remaining() > 0) {
            buffers.add(bytes.read(table.read(8), table.read(8)));
          }
          return buffers;
        });
  }

  public <T> T reading(Supplier<T> work) {
    return blaming(location(), work);
  }

  /** Runs work on a file's content, so that any fault in it names the file. */
  public static <T> T blaming(Location file, Supplier<T> work) {
    try {
      return work.get();
    } catch (MalformedException e) {
      throw new DamagedFileException(file, String.valueOf(e.getMessage()), e);
    } catch (IndexOutOfBoundsException | ArithmeticException | NegativeArraySizeException e) {
      throw new DamagedFileException(file, "its sizes and positions do not fit together", e);
    } catch (UnsupportedTableException e) {
      String problem = String.valueOf(e.getMessage());
      throw problem.startsWith(file.toString())
          ? e
          : new UnsupportedTableException(file + ": " + problem);
    }
  }

  /** A copy takes a page's padding along. */
  private void hold(long start, long end) {
    if (start < end) {
      bytes.holdPages(start, Math.min(bytes.size(), Bytes.align(end, Footer.ALIGNMENT)) - start);
    }
  }

  private Footer footer() {
    return Footer.parse(bytes.read(bytes.size() - Footer.SIZE, Footer.SIZE));
  }

  private static <T> T entry(FileBytes bytes, Slice table, Parser<T> parser) {
    Slice stored = bytes.read(table.read(8), table.read(8));
    try {
      return parser.parseFrom(stored.array(), stored.position(), stored.remaining());
    } catch (InvalidProtocolBufferException e) {
      throw new MalformedException("its metadata does not parse");
    }
  }

  private static ColumnRecord checked(FileBytes bytes, ColumnRecord column) {
    if (column.getBufferPositionsCount() > 0) {
      throw new UnsupportedTableException("buffers shared between pages are not supported");
    }
    for (PageRecord page : column.getPagesList()) {
      MalformedException.require(
          page.getRows() >= 0 && page.getBufferPositionsCount() == page.getBufferSizesCount(),
          "a page's metadata is inconsistent");
      for (int i = 0; i < page.getBufferPositionsCount(); i++) {
        bytes.requireWithin(page.getBufferPositions(i), page.getBufferSizes(i));
      }
    }
    return column;
  }
}
