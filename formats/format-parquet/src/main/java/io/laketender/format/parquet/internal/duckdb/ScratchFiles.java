package io.laketender.format.parquet.internal.duckdb;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.ScratchFolder;
import io.laketender.format.parquet.internal.crypto.FileKey;
import io.laketender.format.parquet.internal.page.Footer;
import io.laketender.format.parquet.internal.page.InputFile;
import io.laketender.format.parquet.internal.page.Rekeying;
import io.laketender.format.parquet.internal.source.FileAccess;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The files that one DuckDB reads and writes. For an encrypted lake they are all under one key that
 * is never stored, so no plain text reaches the disk.
 */
final class ScratchFiles implements AutoCloseable {
  private static final int TRANSFER_BYTES = 4 << 20;

  /** Small enough to stay in the processor's cache between the read and the write. */
  private static final int LOCAL_TRANSFER_BYTES = 256 << 10;

  private final ScratchFolder folder;
  private final Path path;
  private final @Nullable FileKey key;
  private final Map<Location, Path> staged = new ConcurrentSkipListMap<>();
  private final AtomicInteger files = new AtomicInteger();

  ScratchFiles(Path temporaryFolder, boolean encrypted) {
    key = encrypted ? FileKey.generateLong() : null;
    try {
      folder = ScratchFolder.below(temporaryFolder);
    } catch (IOException e) {
      throw failure(temporaryFolder, e);
    }
    path = folder.path();
  }

  Path path() {
    return path;
  }

  @Nullable FileKey key() {
    return key;
  }

  Path newFile() {
    return path.resolve("file" + files.getAndIncrement() + ".parquet");
  }

  /** Copies a file into the folder, unless it is there already, and refuses a damaged one. */
  Path stage(InputFile source) {
    Path earlier = staged.get(source.location());
    if (earlier != null) {
      return earlier;
    }
    Path copy = newFile();
    try (FileChannel file =
        FileChannel.open(copy, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      transfer(source, key, bytes -> write(file, bytes));
    } catch (IOException e) {
      throw failure(path, e);
    }
    if (key == null) {
      // DuckDB compares no checksum. Decrypting has already shown an encrypted file to be sound.
      InputFile local = open(copy, source.location());
      Footer.read(local).checkChecksums(local);
    }
    staged.put(source.location(), copy);
    return copy;
  }

  /** Stores one of the folder's files, under a new key if the lake is encrypted. */
  void publish(Path file, FileAccess access, Location target) {
    try (ObjectWriter writer = access.context().store().create(target)) {
      transfer(open(file, target), access.keys().generate(target), writer::write);
      writer.finish();
    }
  }

  InputFile open(Path file, Location shownAs) {
    return new InputFile(
        shownAs, file.toFile().length(), key, (position, target) -> read(file, position, target));
  }

  /** The file whose copy a message of DuckDB's names, or else all that were staged. */
  List<Location> originalsIn(String message) {
    List<Location> named =
        staged.entrySet().stream()
            .filter(copy -> message.contains(copy.getValue().toString()))
            .map(Map.Entry::getKey)
            .toList();
    return named.isEmpty() ? List.copyOf(staged.keySet()) : named;
  }

  @Override
  public void close() {
    try {
      folder.close();
    } catch (IOException e) {
      throw failure(path, e);
    }
  }

  private static void transfer(
      InputFile source, @Nullable FileKey newKey, Consumer<ByteBuffer> output) {
    if (newKey != null) {
      Rekeying.copy(source, newKey, output);
      return;
    }
    int piece = source.location().isLocal() ? LOCAL_TRANSFER_BYTES : TRANSFER_BYTES;
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(source.size(), piece));
    for (long done = 0; done < source.size(); done += buffer.capacity()) {
      buffer.clear().limit((int) Math.min(buffer.capacity(), source.size() - done));
      source.reader().read(done, buffer);
      output.accept(buffer.flip());
    }
  }

  private void read(Path file, long position, ByteBuffer target) {
    try (FileChannel channel = FileChannel.open(file).position(position)) {
      while (target.hasRemaining()) {
        if (channel.read(target) < 0) {
          throw new EOFException(file + " ends too soon");
        }
      }
    } catch (IOException e) {
      throw failure(path, e);
    }
  }

  private void write(FileChannel file, ByteBuffer bytes) {
    try {
      while (bytes.hasRemaining()) {
        file.write(bytes);
      }
    } catch (IOException e) {
      throw failure(path, e);
    }
  }

  private static RuntimeException failure(Path folder, IOException cause) {
    return cause instanceof ClosedByInterruptException
        ? new CancellationException("interrupted")
        : new LaketenderException(
            "%s cannot hold scratch files (%s); choose another --temp-dir".formatted(folder, cause),
            cause);
  }
}
