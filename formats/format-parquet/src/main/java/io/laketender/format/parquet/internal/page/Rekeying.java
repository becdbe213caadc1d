package io.laketender.format.parquet.internal.page;

import static java.util.Objects.requireNonNull;

import io.laketender.core.DamagedFileException;
import io.laketender.format.parquet.internal.crypto.FileKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Copies an encrypted file under another key. Every module keeps its place and its length. */
public final class Rekeying {
  private Rekeying() {}

  /** Hands the copy to {@code output}, part by part. */
  public static void copy(InputFile file, FileKey newKey, Consumer<ByteBuffer> output) {
    FileKey oldKey = requireNonNull(file.key());
    ByteBuffer footer = StoredFooter.read(file);
    long pagesEnd = file.size() - StoredFooter.TRAILER_BYTES - footer.remaining();
    ChunkInput input = ChunkInput.fetching(file, 0, file.size(), new Scratch());
    try {
      output.accept(input.take(Integer.BYTES));
      long position = Integer.BYTES;
      while (position < pagesEnd) {
        ByteBuffer module = newKey.encrypt(input.decrypt(oldKey));
        position += module.remaining();
        output.accept(module);
      }
      StoredFooter.skipCryptoMetadata(file, footer);
      output.accept(input.take(footer.position()));
      output.accept(newKey.encrypt(input.decrypt(oldKey)));
      output.accept(input.take(StoredFooter.TRAILER_BYTES));
    } catch (IOException e) {
      throw new DamagedFileException(file.location(), String.valueOf(e.getMessage()), e);
    }
  }
}
