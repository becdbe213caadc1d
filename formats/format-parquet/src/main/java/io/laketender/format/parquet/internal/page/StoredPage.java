package io.laketender.format.parquet.internal.page;

import io.laketender.format.parquet.internal.crypto.FileKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** A page that is decrypted and has passed its checksum, if it has one, but is still compressed. */
record StoredPage(PageHeader header, ByteBuffer body) {
  /** Reads the next page, which is valid until the one after is read. */
  static StoredPage read(ChunkInput input) throws IOException {
    FileKey key = input.key();
    PageHeader header =
        Util.readPageHeader(key == null ? input : ChunkInput.of(input.decrypt(key), null));
    ByteBuffer body =
        key == null ? input.take(header.getCompressed_page_size()) : input.decrypt(key);
    if (body.remaining() != header.getCompressed_page_size()) {
      throw new IOException("a page does not have the size that its header states");
    }
    if (header.isSetCrc() && header.getCrc() != checksum(body)) {
      throw new IOException("a page fails its checksum");
    }
    return new StoredPage(header, body);
  }

  static int checksum(ByteBuffer body) {
    CRC32 crc = new CRC32();
    crc.update(body.duplicate());
    return (int) crc.getValue();
  }

  /** Its values and nulls; a dictionary's do not count. */
  int entries() {
    return switch (header.getType()) {
      case DATA_PAGE -> header.getData_page_header().getNum_values();
      case DATA_PAGE_V2 -> header.getData_page_header_v2().getNum_values();
      case DICTIONARY_PAGE, INDEX_PAGE -> 0;
    };
  }

  /** Throws unless it decompresses. One with a checksum is known to be as it was written. */
  void checkCompression(CompressionCodec codec, Buffer room) throws IOException {
    DataPageHeaderV2 versionTwo = header.getData_page_header_v2();
    if (header.isSetCrc() || (versionTwo != null && !versionTwo.isIs_compressed())) {
      return;
    }
    int levels =
        versionTwo == null
            ? 0
            : versionTwo.getRepetition_levels_byte_length()
                + versionTwo.getDefinition_levels_byte_length();
    Compression.check(
        codec,
        body.duplicate().position(levels),
        room,
        header.getUncompressed_page_size() - levels);
  }

  void writeTo(Buffer target) {
    try {
      Util.writePageHeader(header, target);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    target.write(body.array(), body.arrayOffset() + body.position(), body.remaining());
  }
}
