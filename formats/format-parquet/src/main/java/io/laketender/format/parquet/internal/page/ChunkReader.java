package io.laketender.format.parquet.internal.page;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/** Decodes or checks the pages of one column chunk. */
public final class ChunkReader {
  private interface PageWork {
    void accept(StoredPage page) throws IOException;
  }

  private final Location file;
  private final Leaf leaf;
  private final Chunk chunk;
  private final Buffer decompressed;
  private @Nullable Values dictionary;

  private long rows;

  public ChunkReader(Location file, Leaf leaf, Chunk chunk, Scratch scratch) {
    this.file = file;
    this.leaf = leaf;
    this.chunk = chunk;
    this.decompressed = scratch.decompressed;
  }

  /** Hands over all entries, in slices that are each valid only until the next. */
  public void read(ChunkInput input, long expectedRows, Consumer<Page> consumer) {
    Consumer<Page> counting =
        page -> {
          rows += Page.count(page.repetitions, 0, 0, page.entries);
          consumer.accept(page);
        };
    forEachPage(input, page -> decode(page.header(), page.body(), counting));
    if (rows != expectedRows) {
      throw damaged(new IOException("it has %d rows, not %d".formatted(rows, expectedRows)));
    }
  }

  /** Throws unless each page passes its checksum, if it has one. */
  public void checkChecksums(ChunkInput input) {
    // Gzip has a checksum of its own.
    scan(input, chunk.codec() == CompressionCodec.GZIP, page -> {});
  }

  /** Hands over the pages undecoded, each having passed its checksum. */
  void scan(ChunkInput input, boolean checkCompression, Consumer<StoredPage> consumer) {
    forEachPage(
        input,
        page -> {
          if (checkCompression) {
            page.checkCompression(chunk.codec(), decompressed);
          }
          consumer.accept(page);
        });
  }

  private void forEachPage(ChunkInput input, PageWork work) {
    try {
      for (long left = chunk.entries(); left > 0; ) {
        StoredPage page = StoredPage.read(input);
        if (page.entries() < 0 || page.entries() > left) {
          throw new IOException("a page has more values than its chunk");
        }
        Objects.checkFromIndexSize(
            0, page.header().getUncompressed_page_size(), chunk.uncompressedLength());
        work.accept(page);
        left -= page.entries();
      }
    } catch (LaketenderException | CancellationException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw damaged(e);
    }
  }

  private DamagedFileException damaged(Exception cause) {
    return new DamagedFileException(
        file,
        "column %s cannot be decoded (%s)"
            .formatted(String.join(".", leaf.path()), cause.getMessage()),
        cause);
  }

  private void decode(PageHeader header, ByteBuffer body, Consumer<Page> consumer)
      throws IOException {
    int size = header.getUncompressed_page_size();
    switch (header.getType()) {
      case DATA_PAGE ->
          versionOne(
                  header.getData_page_header(), decompress(chunk.codec(), body, decompressed, size))
              .decode(dictionary, consumer);
      case DATA_PAGE_V2 ->
          versionTwo(header.getData_page_header_v2(), body, size).decode(dictionary, consumer);
      case DICTIONARY_PAGE -> {
        int count = header.getDictionary_page_header().getNum_values();
        ByteBuffer page = decompress(chunk.codec(), body, new Buffer(), size);
        dictionary =
            Values.take(
                ValueEncodings.toPlain(Encoding.PLAIN, page, leaf, () -> count),
                leaf.width(),
                count);
      }
      case INDEX_PAGE -> {}
    }
  }

  private DataPage versionOne(DataPageHeader header, ByteBuffer page) throws IOException {
    ByteBuffer repetitions =
        levels(page, leaf.maxRepetition(), header.getRepetition_level_encoding());
    ByteBuffer definitions =
        levels(page, leaf.maxDefinition(), header.getDefinition_level_encoding());
    return new DataPage(
        leaf, header.getNum_values(), repetitions, definitions, header.getEncoding(), page);
  }

  private DataPage versionTwo(DataPageHeaderV2 header, ByteBuffer body, int size)
      throws IOException {
    ByteBuffer repetitions = take(body, header.getRepetition_levels_byte_length());
    ByteBuffer definitions = take(body, header.getDefinition_levels_byte_length());
    CompressionCodec codec =
        header.isIs_compressed() ? chunk.codec() : CompressionCodec.UNCOMPRESSED;
    ByteBuffer values = decompress(codec, body, decompressed, size - body.position());
    return new DataPage(
        leaf, header.getNum_values(), repetitions, definitions, header.getEncoding(), values);
  }

  private static ByteBuffer levels(ByteBuffer page, int max, Encoding encoding) throws IOException {
    if (max > 0 && encoding != Encoding.RLE) {
      throw new IOException("the level encoding " + encoding + " is not supported");
    }
    return take(page, max == 0 ? 0 : page.getInt());
  }

  private static ByteBuffer decompress(
      CompressionCodec codec, ByteBuffer body, Buffer target, int size) throws IOException {
    Compression.decompress(codec, body, target.clear(), size);
    return ByteBuffer.wrap(target.array(), 0, size).order(LITTLE_ENDIAN);
  }

  static ByteBuffer take(ByteBuffer source, int length) {
    ByteBuffer taken = source.slice(source.position(), length);
    source.position(source.position() + length);
    return taken;
  }
}
