package io.laketender.format.parquet.internal.page;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Decodes the pages of one column chunk. */
public final class ChunkReader {
  private final Location file;
  private final Leaf leaf;
  private final Chunk chunk;
  private final Buffer decompressed;
  private @Nullable Values dictionary;

  public ChunkReader(Location file, Leaf leaf, Chunk chunk, Scratch scratch) {
    this.file = file;
    this.leaf = leaf;
    this.chunk = chunk;
    this.decompressed = scratch.decompressed;
  }

  /**
   * Hands over each data page, which is valid only until the next.
   *
   * @param bytes the chunk, on the heap
   */
  public void read(ByteBuffer bytes, long expectedRows, Consumer<Page> consumer) {
    try {
      long rows = 0;
      for (long entries = 0; entries < chunk.entries(); ) {
        Page page = next(bytes);
        if (page != null) {
          entries += page.entries;
          rows += Page.count(page.repetitions, 0, 0, page.entries);
          consumer.accept(page);
        }
      }
      if (rows != expectedRows) {
        throw new IOException("it has %d rows, not %d".formatted(rows, expectedRows));
      }
    } catch (IOException | RuntimeException e) {
      throw new DamagedFileException(
          file,
          "column %s cannot be decoded (%s)"
              .formatted(String.join(".", leaf.path()), e.getMessage()),
          e);
    }
  }

  private @Nullable Page next(ByteBuffer bytes) throws IOException {
    InputStream stream =
        new ByteArrayInputStream(
            bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
    PageHeader header = Util.readPageHeader(stream);
    bytes.position(bytes.limit() - stream.available());
    ByteBuffer body = take(bytes, header.getCompressed_page_size());
    checkCrc(header, body);
    int size = header.getUncompressed_page_size();
    Objects.checkFromIndexSize(0, size, chunk.uncompressedLength());
    return switch (header.getType()) {
      case DATA_PAGE ->
          versionOne(
              header.getData_page_header(), decompress(chunk.codec(), body, decompressed, size));
      case DATA_PAGE_V2 -> versionTwo(header.getData_page_header_v2(), body, size);
      case DICTIONARY_PAGE -> {
        dictionary =
            ValueEncodings.decode(
                Encoding.PLAIN,
                decompress(chunk.codec(), body, new Buffer(), size),
                leaf,
                header.getDictionary_page_header().getNum_values());
        yield null;
      }
      case INDEX_PAGE -> null;
    };
  }

  private Page versionOne(DataPageHeader header, ByteBuffer page) throws IOException {
    ByteBuffer repetitions =
        levels(page, leaf.maxRepetition(), header.getRepetition_level_encoding());
    ByteBuffer definitions =
        levels(page, leaf.maxDefinition(), header.getDefinition_level_encoding());
    return page(header.getNum_values(), repetitions, definitions, header.getEncoding(), page);
  }

  private Page versionTwo(DataPageHeaderV2 header, ByteBuffer body, int size) throws IOException {
    ByteBuffer repetitions = take(body, header.getRepetition_levels_byte_length());
    ByteBuffer definitions = take(body, header.getDefinition_levels_byte_length());
    CompressionCodec codec =
        header.isIs_compressed() ? chunk.codec() : CompressionCodec.UNCOMPRESSED;
    ByteBuffer values = decompress(codec, body, decompressed, size - body.position());
    return page(header.getNum_values(), repetitions, definitions, header.getEncoding(), values);
  }

  private Page page(
      int entries,
      ByteBuffer repetitionRuns,
      ByteBuffer definitionRuns,
      Encoding encoding,
      ByteBuffer values)
      throws IOException {
    Objects.checkFromIndexSize(0, entries, chunk.entries());
    int defined = leaf.maxDefinition();
    int[] repetitions =
        leaf.maxRepetition() == 0
            ? null
            : HybridRuns.decode(repetitionRuns, HybridRuns.bitWidth(leaf.maxRepetition()), entries);
    int[] definitions =
        defined == 0 || entries == 0 || HybridRuns.isConstant(definitionRuns, defined, entries)
            ? null
            : HybridRuns.decode(definitionRuns, HybridRuns.bitWidth(defined), entries);
    int count = Page.count(definitions, defined, 0, entries);
    if (count == 0
        || (encoding != Encoding.PLAIN_DICTIONARY && encoding != Encoding.RLE_DICTIONARY)) {
      return new Page(
          entries,
          repetitions,
          definitions,
          ValueEncodings.decode(encoding, values, leaf, count),
          null);
    }
    if (dictionary == null) {
      throw new IOException("its dictionary is missing");
    }
    int bitWidth = values.get();
    return new Page(
        entries, repetitions, definitions, dictionary, HybridRuns.decode(values, bitWidth, count));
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

  private static ByteBuffer take(ByteBuffer source, int length) {
    ByteBuffer taken = source.slice(source.position(), length);
    source.position(source.position() + length);
    return taken;
  }

  private static void checkCrc(PageHeader header, ByteBuffer body) throws IOException {
    if (header.isSetCrc()) {
      CRC32 crc = new CRC32();
      crc.update(body.duplicate());
      if ((int) crc.getValue() != header.getCrc()) {
        throw new IOException("a page fails its checksum");
      }
    }
  }
}
