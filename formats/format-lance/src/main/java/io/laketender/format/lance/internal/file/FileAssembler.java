package io.laketender.format.lance.internal.file;

import io.laketender.core.storage.ObjectWriter;
import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.page.EncodedPage;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.proto.ColumnKind;
import io.laketender.format.lance.internal.proto.ColumnRecord;
import io.laketender.format.lance.internal.proto.EncodingSlot;
import io.laketender.format.lance.internal.proto.FileSummary;
import io.laketender.format.lance.internal.proto.Nothing;
import io.laketender.format.lance.internal.proto.PageRecord;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Lays out a new data file. Its columns may be written from different threads.
 *
 * @see <a href="https://lance.org/format/file/#file-structure">File structure</a>
 */
public final class FileAssembler implements AutoCloseable {
  private static final byte[] PADDING = new byte[Footer.ALIGNMENT];

  private static final ColumnKind PLAIN =
      ColumnKind.newBuilder().setPlain(Nothing.getDefaultInstance()).build();

  private final ObjectWriter out;
  private final FileVersion version;
  private final List<ColumnRecord.Builder> columns;
  private final long[] rows;
  private final long copiedBytes;
  private final boolean joinsPages;
  private long size;

  /** With {@code joinsPages}, pages of {@link EvenRows} that adjoin become one. */
  public FileAssembler(
      ObjectWriter out,
      FileVersion version,
      int columnCount,
      long copiedBytes,
      boolean joinsPages) {
    this.joinsPages = joinsPages && version.isStructural();
    this.copiedBytes = copiedBytes;
    this.out = out;
    this.version = version;
    EncodingSlot plain = EncodingMessages.slot(EncodingMessages.of(PLAIN));
    columns =
        Stream.generate(() -> ColumnRecord.newBuilder().setEncoding(plain))
            .limit(columnCount)
            .toList();
    rows = new long[columnCount];
  }

  public FileVersion version() {
    return version;
  }

  public synchronized long size() {
    return size;
  }

  public synchronized long rows(int column) {
    return rows[column];
  }

  /** File version 2.0 says of the column, not of each page, that it refers to blobs. */
  public synchronized void markAsBlobs(int column) {
    columns
        .get(column)
        .setEncoding(
            EncodingMessages.slot(
                EncodingMessages.of(
                    ColumnKind.newBuilder()
                        .setBlobs(ColumnKind.Blobs.newBuilder().setDescriptors(PLAIN))
                        .build())));
  }

  public synchronized void add(int column, EncodedPage page) {
    PageRecord.Builder record =
        PageRecord.newBuilder()
            .setRows(page.rows())
            .setEncoding(EncodingMessages.slot(page.description()));
    for (Slice buffer : page.buffers()) {
      record.addBufferPositions(write(buffer)).addBufferSizes(buffer.remaining());
    }
    register(column, record);
  }

  /** Moves a page's bytes as they are. */
  public synchronized void copy(int column, StoredPage page) {
    page.requireMovable();
    PageRecord source = page.record();
    PageRecord.Builder record = source.toBuilder();
    long start = page.start();
    boolean compact =
        page.end() - start <= page.bytes() + (long) Footer.ALIGNMENT * source.getBufferSizesCount()
            && source.getBufferPositionsList().stream()
                .allMatch(position -> position % Footer.ALIGNMENT == 0);
    long moved = compact ? copy(page.file().bytes(), start, page.end() - start) : 0;
    for (int i = 0; i < source.getBufferPositionsCount(); i++) {
      long position = source.getBufferPositions(i);
      record.setBufferPositions(
          i,
          compact
              ? position - start + moved
              : copy(page.file().bytes(), position, source.getBufferSizes(i)));
    }
    register(column, record);
  }

  /** Moves some rows of a page as they are. */
  public synchronized void copy(int column, PageCut cut) {
    long start = pad();
    cut.forEachRange((position, length) -> append(cut.source(), position, length));
    register(column, cut.recordAt(start));
  }

  /** Moves a range of another file, and returns where it now begins. */
  public synchronized long copy(FileBytes source, long position, long length) {
    long start = pad();
    // Taking the source's own padding along spares a tiny write between two copies, which an object
    // store cannot join cheaply.
    long padded = Bytes.align(length, Footer.ALIGNMENT);
    long taken =
        position + padded <= source.size() && position % Footer.ALIGNMENT == 0 ? padded : length;
    append(source, position, taken);
    return start;
  }

  /** Writes the metadata, makes the file durable, and returns its size. */
  public synchronized long finish(SchemaRecord schema, long rowCount, List<Slice> extraBuffers) {
    Sink extraTable = new Sink();
    for (Slice buffer : extraBuffers) {
      extraTable.writeInteger(8, write(buffer));
      extraTable.writeInteger(8, buffer.remaining());
    }
    long start = pad();
    Sink tail = new Sink();
    byte[] summary =
        FileSummary.newBuilder().setSchema(schema).setRows(rowCount).build().toByteArray();
    tail.write(Slice.of(summary));
    Sink tables = new Sink();
    for (ColumnRecord.Builder column : columns) {
      byte[] metadata = column.build().toByteArray();
      tables.writeInteger(8, start + tail.size());
      tables.writeInteger(8, metadata.length);
      tail.write(Slice.of(metadata));
    }
    long columnTable = start + tail.size();
    long globalTable = columnTable + tables.size();
    tables.writeInteger(8, start);
    tables.writeInteger(8, summary.length);
    tail.write(tables.slice());
    tail.write(extraTable.slice());
    int globals = 1 + extraBuffers.size();
    new Footer(start + summary.length, columnTable, globalTable, globals, columns.size(), version)
        .write(tail);
    write(tail.slice());
    out.finish();
    return size;
  }

  /** Aborts the file unless it was finished. */
  @Override
  public void close() {
    out.close();
  }

  private void register(int column, PageRecord.Builder page) {
    ColumnRecord.Builder pages = columns.get(column);
    PageRecord added = page.setFirstRow(rows[column]).build();
    int last = pages.getPagesCount() - 1;
    Optional<PageRecord.Builder> joined =
        last >= 0 && joinsPages ? EvenRows.joined(pages.getPages(last), added) : Optional.empty();
    joined.ifPresentOrElse(both -> pages.setPages(last, both), () -> pages.addPages(added));
    rows[column] += page.getRows();
  }

  private void append(FileBytes source, long position, long length) {
    for (long done = 0; done < length; done += copiedBytes) {
      source.copyTo(out, position + done, Math.min(copiedBytes, length - done));
    }
    size += length;
  }

  private long write(Slice buffer) {
    long start = pad();
    out.write(buffer.asBuffer());
    size += buffer.remaining();
    return start;
  }

  private long pad() {
    int padding = (int) (Bytes.align(size, Footer.ALIGNMENT) - size);
    if (padding > 0) {
      out.write(ByteBuffer.wrap(PADDING, 0, padding));
    }
    size += padding;
    return size;
  }
}
