package io.laketender.format.parquet.internal.page;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.format.parquet.internal.crypto.FileKey;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.parquet.format.AesGcmV1;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.apache.parquet.format.FileCryptoMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The end of a file: its metadata, which may be encrypted, the length of that, and a magic. */
final class StoredFooter {
  static final int TRAILER_BYTES = 8;
  private static final int MAGIC = 0x31524150; // "PAR1"
  private static final int ENCRYPTED_MAGIC = 0x45524150; // "PARE"
  private static final int MAX_BYTES = 256 << 20;
  private static final int FIRST_READ_BYTES = 8 << 10;

  private StoredFooter() {}

  /** What a file starts and ends with. */
  static int magic(@Nullable FileKey key) {
    return key == null ? MAGIC : ENCRYPTED_MAGIC;
  }

  /** The footer with its trailer. */
  static ByteBuffer encode(FileMetaData metadata, @Nullable FileKey key) {
    Buffer footer = new Buffer();
    try {
      Util.writeFileMetaData(metadata, footer);
      if (key != null) {
        ByteBuffer module = key.encrypt(ByteBuffer.wrap(footer.array(), 0, footer.size()));
        Util.writeFileCryptoMetaData(
            new FileCryptoMetaData(EncryptionAlgorithm.AES_GCM_V1(new AesGcmV1())), footer.clear());
        footer.write(module.array());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    footer.writeInt(footer.size());
    footer.writeInt(magic(key));
    return ByteBuffer.wrap(footer.array(), 0, footer.size());
  }

  /** The stored bytes before the trailer. */
  static ByteBuffer read(InputFile file) {
    if (file.size() < TRAILER_BYTES) {
      throw new DamagedFileException(file.location(), "it is too short to be a Parquet file");
    }
    int first = (int) Math.min(file.size(), FIRST_READ_BYTES);
    ByteBuffer tail = file.read(file.size() - first, first);
    int size = storedSize(file, tail);
    return size + TRAILER_BYTES <= first
        ? tail.slice(first - TRAILER_BYTES - size, size)
        : file.read(file.size() - TRAILER_BYTES - size, size);
  }

  static FileMetaData decode(InputFile file, ByteBuffer stored) {
    FileKey key = file.key();
    try {
      ByteBuffer plain = stored.duplicate();
      if (key != null) {
        skipCryptoMetadata(file, plain);
        plain = ChunkInput.of(plain, key).decrypt(key);
      }
      int size = plain.remaining();
      return Util.readFileMetaData(
          new ByteArrayInputStream(plain.array(), plain.arrayOffset() + plain.position(), size),
          size);
    } catch (LaketenderException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new DamagedFileException(
          file.location(),
          key == null
              ? "its footer cannot be parsed"
              : "its footer does not decrypt with the catalog's key",
          e);
    }
  }

  /** Moves an encrypted footer's position to its module. */
  static void skipCryptoMetadata(InputFile file, ByteBuffer stored) throws IOException {
    EncryptionAlgorithm algorithm =
        Util.readFileCryptoMetaData(ChunkInput.of(stored, null)).getEncryption_algorithm();
    if (!algorithm.isSetAES_GCM_V1() || algorithm.getAES_GCM_V1().isSetAad_file_unique()) {
      throw new UnsupportedTableException(
          file.location()
              + " is not encrypted in the way that DuckDB writes; rewrite it with the DuckLake"
              + " extension");
    }
  }

  private static int storedSize(InputFile file, ByteBuffer tail) {
    int size = tail.getInt(tail.limit() - TRAILER_BYTES);
    int magic = tail.getInt(tail.limit() - Integer.BYTES);
    if ((magic != MAGIC && magic != ENCRYPTED_MAGIC)
        || size <= 0
        || size > file.size() - TRAILER_BYTES - Integer.BYTES) {
      throw new DamagedFileException(
          file.location(), "its " + file.size() + " bytes do not end in a Parquet footer");
    }
    if (magic != magic(file.key())) {
      throw new DamagedFileException(
          file.location(),
          magic == MAGIC
              ? "its lake is encrypted, but it is not"
              : "it is encrypted, but its lake is not");
    }
    if (size > MAX_BYTES) {
      throw new UnsupportedTableException(
          file.location() + " has a footer over the limit of 256 MiB; check the file");
    }
    return size;
  }
}
