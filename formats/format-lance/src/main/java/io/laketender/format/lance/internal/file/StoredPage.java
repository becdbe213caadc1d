package io.laketender.format.lance.internal.file;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.array.ArrayPages;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.page.PageBuffers;
import io.laketender.format.lance.internal.proto.ArrayEncoding;
import io.laketender.format.lance.internal.proto.PageLayout;
import io.laketender.format.lance.internal.proto.PageRecord;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.structural.BlobPages;
import io.laketender.format.lance.internal.structural.StructuralPages;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * One page of an open file.
 *
 * @see <a href="https://lance.org/format/file/#disk-pages">Pages</a>
 */
public record StoredPage(OpenFile file, PageRecord record) {
  /** A page up to this size is fetched in one request; a larger one in windows of this size. */
  private static final int WINDOW = 8 << 20;

  public long rows() {
    return record.getRows();
  }

  public long bytes() {
    long bytes = 0;
    for (int i = 0; i < record.getBufferSizesCount(); i++) {
      bytes += record.getBufferSizes(i);
    }
    return bytes;
  }

  /**
   * The page's rows as {@code leaf}'s. With {@code keepCodes}, text that is stored as FSST codes
   * may stay so.
   */
  public RowSource read(Leaf leaf, boolean keepCodes) {
    return read(leaf, keepCodes, new Sink());
  }

  /** The same, with space for the page's bytes that may serve again once its rows are read. */
  public RowSource read(Leaf leaf, boolean keepCodes, Sink space) {
    Buffers buffers = new Buffers(space);
    RowSource source =
        file.reading(
            () ->
                file.version().isStructural()
                    ? StructuralPages.read(
                        leaf, EncodingMessages.layout(record), buffers, rows(), keepCodes)
                    : readArray(leaf, buffers));
    return new RowSource() {
      private long left = rows();

      @Override
      public boolean next(Rows out) {
        return file.reading(() -> nextChecked(out));
      }

      private boolean nextChecked(Rows out) {
        boolean more = source.next(out);
        out.requireConsistent();
        left -= out.count();
        MalformedException.require(
            more ? left >= 0 : left == 0, "a page has the wrong number of rows");
        return more;
      }
    };
  }

  private RowSource readArray(Leaf leaf, Buffers buffers) {
    return leaf.field().isBlob()
        ? BlobPages.readFlat(leaf, ArrayPages.read(leaf.alone(), arrayEncoding(), buffers, rows()))
        : ArrayPages.read(leaf, arrayEncoding(), buffers, rows());
  }

  public PageLayout layout() {
    return file.reading(() -> EncodingMessages.layout(record));
  }

  public BitSet nullableUniformLayers(Leaf leaf) {
    return file.reading(() -> StructuralPages.nullableUniformLayers(leaf, layout()));
  }

  /** Whether Lance reads the page rightly after another page. */
  public boolean canFollowAnother(Leaf leaf) {
    return !file.version().isStructural()
        || !leaf.hasLists()
        || file.reading(() -> StructuralPages.canFollowAnother(leaf, layout()));
  }

  public ArrayEncoding arrayEncoding() {
    return file.reading(() -> EncodingMessages.arrayEncoding(record));
  }

  /** Throws unless the page is of a kind that means the same wherever its buffers lie. */
  void requireMovable() {
    boolean known =
        file.version().isStructural()
            ? layout().getKindCase() != PageLayout.KindCase.KIND_NOT_SET && !layout().hasBlob()
            : arrayEncoding().getKindCase() != ArrayEncoding.KindCase.KIND_NOT_SET;
    if (!known) {
      throw new UnsupportedTableException(
          file.location() + ": a page has a layout that is not supported");
    }
  }

  /** Where the first buffer begins. */
  long start() {
    return record.getBufferPositionsList().stream().mapToLong(Long::longValue).min().orElse(0);
  }

  /** Where the last buffer ends. */
  long end() {
    return IntStream.range(0, record.getBufferSizesCount())
        .mapToLong(i -> record.getBufferPositions(i) + record.getBufferSizes(i))
        .max()
        .orElse(0);
  }

  private final class Buffers implements PageBuffers {
    private final Sink space;
    private long windowStart;
    private Slice window = Slice.of(new byte[0]);

    Buffers(Sink space) {
      this.space = space;
    }

    @Override
    public int count() {
      return record.getBufferSizesCount();
    }

    @Override
    public long size(int buffer) {
      return record.getBufferSizes(buffer);
    }

    @Override
    public Slice read(int buffer, long from, long length) {
      MalformedException.require(
          from >= 0 && length >= 0 && length <= size(buffer) - from, "a buffer ends too early");
      long position = record.getBufferPositions(buffer) + from;
      if (file.bytes().holds(position, length)) {
        return file.bytes().read(position, length);
      }
      if (position < windowStart || position + length > windowStart + window.remaining()) {
        boolean whole = end() - start() <= WINDOW;
        windowStart = whole ? start() : position;
        // Readers keep parts of earlier windows, so only a page's sole window can use the space.
        window =
            whole
                ? file.bytes().read(start(), end() - start(), space)
                : file.bytes()
                    .read(position, Math.max(length, Math.min(WINDOW, size(buffer) - from)));
      }
      return window.range(position - windowStart, length);
    }
  }
}
