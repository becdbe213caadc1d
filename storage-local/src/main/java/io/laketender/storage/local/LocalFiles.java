package io.laketender.storage.local;

import static java.util.Objects.requireNonNull;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;

/** Translates between the storage port and {@code java.nio.file}. */
final class LocalFiles {
  static final int BLOCK_BYTES = 256 << 10;

  private LocalFiles() {}

  static Path path(Location location) throws IOException {
    if (!location.isLocal()) {
      throw new IOException("it is not on local disk");
    }
    try {
      return Path.of(location.toString());
    } catch (InvalidPathException e) {
      throw new IOException(
          "the name cannot be encoded; run in a UTF-8 locale, such as LC_ALL=C.UTF-8", e);
    }
  }

  static FileChannel open(Location location) {
    try {
      return FileChannel.open(path(location));
    } catch (IOException e) {
      throw meansAbsent(e) ? StorageException.notFound(location) : failure("read", location, e);
    }
  }

  static Optional<BasicFileAttributes> attributes(Path path, LinkOption... options)
      throws IOException {
    try {
      return Optional.of(Files.readAttributes(path, BasicFileAttributes.class, options));
    } catch (IOException e) {
      if (meansAbsent(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  static ObjectInfo info(Location location, BasicFileAttributes attributes) {
    return new ObjectInfo(location, attributes.size(), attributes.lastModifiedTime().toInstant());
  }

  /**
   * The part of {@code buffer} to move in one call. The JDK copies a heap buffer through a direct
   * one of the same size, which it then keeps for as long as the thread lives.
   */
  static ByteBuffer nextChunk(ByteBuffer buffer, long filePosition) {
    int limit = buffer.isDirect() ? Integer.MAX_VALUE : restOfBlock(filePosition);
    return buffer.slice(buffer.position(), Math.min(buffer.remaining(), limit));
  }

  /** Writes that end on block boundaries let the kernel cache a file in large pages. */
  static int restOfBlock(long position) {
    return (int) (BLOCK_BYTES - position % BLOCK_BYTES);
  }

  static boolean meansAbsent(IOException failure) {
    if (failure instanceof NoSuchFileException || failure instanceof NotDirectoryException) {
      return true;
    }
    // A path that leads through a file has no exception type of its own.
    return failure instanceof FileSystemException onFile
        && onFile.getFile() != null
        && leadsThroughFile(Path.of(onFile.getFile()));
  }

  static StorageException failure(String action, Location location, IOException cause) {
    return new StorageException(
        Kind.PERMANENT, location, "cannot " + action + " it: " + reason(cause), cause);
  }

  static String reason(IOException failure) {
    if (failure instanceof AccessDeniedException denied) {
      return "permission denied on " + denied.getFile() + "; run as a user who has it";
    }
    if (failure instanceof FileSystemException onFile && onFile.getReason() != null) {
      return onFile.getReason();
    }
    boolean selfExplaining =
        failure.getMessage() != null && !(failure instanceof FileSystemException);
    return selfExplaining ? requireNonNull(failure.getMessage()) : failure.toString();
  }

  private static boolean leadsThroughFile(Path path) {
    Path parent = path.getParent();
    return parent != null && (Files.isRegularFile(parent) || leadsThroughFile(parent));
  }
}
