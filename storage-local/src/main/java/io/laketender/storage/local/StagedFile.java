package io.laketender.storage.local;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Fills a hidden file beside the target, and gives it the target's name once it is on disk. */
final class StagedFile implements ObjectWriter {
  private record Source(Location location, FileChannel file, long size) {}

  private final Location location;
  private final Path target;
  private final Path staged;
  private final FileChannel file;
  private final boolean fsync;
  private final Flusher flusher;
  private final Preallocator preallocator;
  private @Nullable Source lastSource;

  /** Holds back the end of what {@link #size} counts, so that short ranges share a write. */
  private @Nullable RangeCopy copy;

  /** Whether a copy failed part of the way, so that the file must not be published. */
  private boolean hasHole;

  private long size;
  private boolean renamed;

  private StagedFile(Location location, boolean fsync) throws IOException {
    this.location = location;
    this.fsync = fsync;
    target = LocalFiles.path(location);
    staged = target.resolveSibling(ObjectStore.stagingName(location));
    createFolder(target.getParent(), fsync);
    file = FileChannel.open(staged, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    flusher = new Flusher(file);
    preallocator = new Preallocator(staged);
  }

  static StagedFile create(Location location, boolean fsync) {
    try {
      return new StagedFile(location, fsync);
    } catch (IOException e) {
      throw LocalFiles.failure("write", location, e);
    }
  }

  @Override
  public void write(ByteBuffer bytes) {
    try {
      endCopy();
      while (bytes.hasRemaining()) {
        int count = file.write(LocalFiles.nextChunk(bytes, size), size);
        bytes.position(bytes.position() + count);
        size += count;
        flushAhead();
      }
    } catch (IOException e) {
      throw LocalFiles.failure("write", location, e);
    }
  }

  @Override
  public void append(ObjectStore store, Location source, long position, long length) {
    if (!source.isLocal()) {
      ObjectWriter.super.append(store, source, position, length);
      return;
    }
    Source opened = open(source);
    if (length > opened.size() - position) {
      throw StorageException.tooShort(source, position + length);
    }
    preallocator.reserve(size, length);
    if (copy == null) {
      copy = new RangeCopy(file, size);
    }
    try {
      copy.add(opened.file(), position, length);
      size += length;
      flushAhead();
    } catch (IOException e) {
      hasHole = true;
      throw LocalFiles.failure("copy " + source + " into", location, e);
    }
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void finish() {
    if (renamed) {
      return;
    }
    try {
      flush();
      Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
      syncFolder(target.getParent(), fsync);
      renamed = true;
    } catch (IOException e) {
      throw LocalFiles.failure("write", location, e);
    }
  }

  /** Publishes by a hard link, since a rename replaces a rival's file even when told not to. */
  boolean finishIfAbsent() {
    try {
      flush();
    } catch (IOException e) {
      throw LocalFiles.failure("write", location, e);
    }
    try {
      Files.createLink(target, staged);
    } catch (FileAlreadyExistsException e) {
      return false;
    } catch (IOException e) {
      throw new StorageException(
          Kind.PERMANENT,
          location,
          "cannot link it ("
              + LocalFiles.reason(e)
              + "); commits need a file system with hard links",
          e);
    }
    try {
      syncFolder(target.getParent(), fsync);
      return true;
    } catch (IOException e) {
      // Others can see the file by now, so the caller must not take this for a refusal.
      throw new StorageException(
          Kind.TRANSIENT,
          location,
          "written, but its folder could not be flushed: " + LocalFiles.reason(e),
          e);
    }
  }

  /** Never fails: that would hide the write's outcome, and cleanup takes what is left. */
  @Override
  public void close() {
    dropCopy();
    try (file) {
      if (!renamed) {
        Files.deleteIfExists(staged);
      }
      closeSource();
    } catch (IOException e) {
      System.getLogger(StagedFile.class.getName())
          .log(
              System.Logger.Level.WARNING, "Cannot remove " + staged + ": " + LocalFiles.reason(e));
    }
  }

  private void endCopy() throws IOException {
    if (copy != null) {
      try {
        copy.flush();
      } catch (IOException e) {
        hasHole = true;
        throw e;
      } finally {
        dropCopy();
      }
    }
  }

  private void dropCopy() {
    if (copy != null) {
      copy.close();
      copy = null;
    }
  }

  private void flushAhead() {
    if (fsync) {
      flusher.grewTo(size);
    }
  }

  private Source open(Location source) {
    if (lastSource == null || !lastSource.location().equals(source)) {
      try {
        closeSource();
        FileChannel opened = LocalFiles.open(source);
        lastSource = new Source(source, opened, opened.size());
      } catch (IOException e) {
        throw LocalFiles.failure("read", source, e);
      }
    }
    return lastSource;
  }

  private void closeSource() throws IOException {
    if (lastSource != null) {
      lastSource.file().close();
      lastSource = null;
    }
  }

  private void flush() throws IOException {
    endCopy();
    if (hasHole) {
      throw new IOException("an earlier copy into it failed");
    }
    if (fsync) {
      flusher.finish();
    }
    file.close();
  }

  private static void createFolder(@Nullable Path folder, boolean fsync) throws IOException {
    if (folder == null || Files.isDirectory(folder)) {
      return;
    }
    createFolder(folder.getParent(), fsync);
    try {
      Files.createDirectory(folder);
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(folder)) {
        throw new IOException(folder + " is not a folder", e);
      }
    }
    syncFolder(folder.getParent(), fsync);
  }

  private static void syncFolder(@Nullable Path folder, boolean fsync) throws IOException {
    if (fsync && folder != null) {
      try (FileChannel entries = FileChannel.open(folder)) {
        entries.force(true);
      }
    }
  }
}
