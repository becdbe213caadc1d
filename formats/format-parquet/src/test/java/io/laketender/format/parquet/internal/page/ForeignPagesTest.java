package io.laketender.format.parquet.internal.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.deltastrings.DeltaByteArrayWriter;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Page layouts that DuckDB never writes but other writers of a lake may. */
class ForeignPagesTest {
  private static final Location FILE = Location.parse("/lake/file.parquet");
  private static final Leaf NUMBERS =
      new Leaf(
          List.of("numbers"),
          new SchemaElement("numbers").setType(Type.INT64),
          List.of(FieldRepetitionType.REPEATED),
          1,
          1);
  private static final Leaf TEXT =
      new Leaf(
          List.of("text"),
          new SchemaElement("text").setType(Type.BYTE_ARRAY),
          List.of(FieldRepetitionType.OPTIONAL),
          1,
          0);

  private final Buffer chunk = new Buffer();

  @Test
  void filtersRowsThatSpanPages() throws IOException {
    versionOnePage(new int[] {0, 1, 0}, 10, 11, 20);
    versionOnePage(new int[] {1, 1, 0}, 21, 22, 30);
    versionOnePage(new int[] {1, 0}, 31, 40);
    Scratch scratch = new Scratch();
    ChunkWriter writer =
        new ChunkWriter(
            NUMBERS, new ChunkWriter.Style(Compression.SNAPPY, 0, false), scratch, null);

    read(
        NUMBERS,
        8,
        4,
        CompressionCodec.UNCOMPRESSED,
        new RowFilter(NUMBERS, BitSet.valueOf(new long[] {0b1010}), writer));

    List<String> pages = new ArrayList<>();
    Chunk written = Chunk.of(writer.finish().metadata);
    new ChunkReader(FILE, NUMBERS, written, scratch)
        .read(
            ChunkInput.of(ByteBuffer.wrap(scratch.output.toArray()), null),
            2,
            page -> pages.add(Arrays.toString(page.repetitions) + page.longs().boxed().toList()));
    assertThat(pages).containsExactly("[0, 1, 1, 0][20, 21, 22, 40]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void readsVersionTwoPagesOfSharedPrefixes(boolean compressed) throws IOException {
    Buffer body = runs(1, 0, 1);
    int levelBytes = body.size();
    var strings = new DeltaByteArrayWriter(64, 1024, HeapByteBufferAllocator.getInstance());
    Stream.of("lakeside", "laketender").map(Binary::fromString).forEach(strings::writeBytes);
    Buffer values = new Buffer();
    strings.getBytes().writeAllTo(values);
    Buffer stored = new Buffer();
    Compression.named(compressed ? "zstd" : "uncompressed", null)
        .orElseThrow()
        .compress(values, stored);
    body.write(stored.toArray());
    write(
        new PageHeader(PageType.DATA_PAGE_V2, levelBytes + values.size(), body.size())
            .setData_page_header_v2(
                new DataPageHeaderV2(3, 1, 3, Encoding.DELTA_BYTE_ARRAY, levelBytes, 0)
                    .setIs_compressed(compressed)),
        body);
    Summary summary = new Summary(TEXT);

    read(TEXT, 3, 3, CompressionCodec.ZSTD, summary::add);

    assertThat(summary.nulls()).isOne();
    assertThat(summary.lowerBound().orElseThrow()).asString().isEqualTo("lakeside");
    assertThat(summary.upperBound().orElseThrow()).asString().isEqualTo("laketender");
  }

  @Test
  void raisesTheLevelsOfARequiredListThatBecomesOptional() {
    FieldRepetitionType optional = FieldRepetitionType.OPTIONAL;
    FieldRepetitionType repeated = FieldRepetitionType.REPEATED;
    FieldRepetitionType required = FieldRepetitionType.REQUIRED;
    Leaf stored =
        new Leaf(NUMBERS.path(), NUMBERS.element(), List.of(required, repeated, required), 1, 1);
    Leaf wanted =
        new Leaf(NUMBERS.path(), NUMBERS.element(), List.of(optional, repeated, optional), 3, 1);

    // An empty list, and an element that is not null.
    assertThat(stored.definitionsIn(wanted)).containsExactly(1, 3);
  }

  @Test
  void refusesAPageThatFailsItsChecksum() throws IOException {
    versionOnePage(new int[] {0}, 7);
    chunk.array()[chunk.size() - 1] = 1;

    assertThatThrownBy(() -> read(NUMBERS, 1, 1, CompressionCodec.UNCOMPRESSED, page -> {}))
        .hasMessageContaining("fails its checksum");
  }

  @Test
  void refusesAChunkWithOtherRowsThanItsRowGroup() throws IOException {
    versionOnePage(new int[] {0, 1}, 7, 8);

    assertThatThrownBy(() -> read(NUMBERS, 2, 2, CompressionCodec.UNCOMPRESSED, page -> {}))
        .hasMessageContaining("it has 1 rows, not 2");
  }

  private void read(
      Leaf leaf, int entries, int rows, CompressionCodec codec, Consumer<Page> consumer) {
    new ChunkReader(
            FILE, leaf, new Chunk(0, chunk.size(), 1000, entries, codec, false), new Scratch())
        .read(ChunkInput.of(ByteBuffer.wrap(chunk.toArray()), null), rows, consumer);
  }

  private void versionOnePage(int[] repetitions, long... values) throws IOException {
    Buffer body = new Buffer();
    for (Buffer levels :
        List.of(runs(repetitions), runs(IntStream.of(repetitions).map(level -> 1).toArray()))) {
      body.writeInt(levels.size());
      body.write(levels.toArray());
    }
    LongStream.of(values).forEach(body::writeLong);
    write(
        new PageHeader(PageType.DATA_PAGE, body.size(), body.size())
            .setData_page_header(
                new DataPageHeader(values.length, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
        body);
  }

  private void write(PageHeader header, Buffer body) throws IOException {
    CRC32 crc = new CRC32();
    crc.update(body.toArray());
    Util.writePageHeader(header.setCrc((int) crc.getValue()), chunk);
    chunk.write(body.toArray());
  }

  private static Buffer runs(int... levels) {
    Buffer runs = new Buffer();
    HybridRuns.encode(levels, levels.length, 1, runs);
    return runs;
  }
}
