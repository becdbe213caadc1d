package io.laketender.storage.local;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reserves the blocks of a long write in one call, where ext4 would account for them one by one.
 *
 * <p>It is only a hint, which changes neither the size nor the bytes of the file. Without JNA it
 * does nothing, and so it does on other file systems, some of which stop compressing such a file.
 */
final class Preallocator {
  /** Shorter reservations would scatter the files that are written at the same time. */
  static final int MIN_BYTES = 1 << 20;

  private static final System.Logger LOG = System.getLogger(Preallocator.class.getName());

  private final Path file;
  private @Nullable Boolean applies;

  Preallocator(Path file) {
    this.file = file;
  }

  void reserve(long position, long length) {
    if (length < MIN_BYTES) {
      return;
    }
    if (applies == null) {
      applies = isOnExt4() && Linkage.WORKS;
    }
    if (applies) {
      Libc.reserve(file.toString(), position, length);
    }
  }

  private boolean isOnExt4() {
    try {
      return Files.getFileStore(file).type().equals("ext4");
    } catch (IOException e) {
      LOG.log(Level.DEBUG, "The file system of " + file + " is unknown", e);
      return false;
    }
  }

  /** Loads JNA once, and only in a process that has a use for it. */
  private static final class Linkage {
    static final boolean WORKS = tryLinking();

    private static boolean tryLinking() {
      try {
        return Libc.link();
      } catch (LinkageError | RuntimeException e) {
        LOG.log(Level.DEBUG, "Long copies are slower without JNA", e);
        return false;
      }
    }
  }

  private static final class Libc {
    private static final int O_WRONLY = 0x1;
    private static final int O_CLOEXEC = 0x80000;
    private static final int FALLOC_FL_KEEP_SIZE = 0x1;

    /** Returns whether file offsets are as wide as they are declared here. */
    static boolean link() {
      Native.register(Libc.class, NativeLibrary.getProcess());
      return Native.LONG_SIZE == Long.BYTES;
    }

    /** Ignores a failure: if it matters, as a full disk does, the write reports it. */
    static void reserve(String file, long position, long length) {
      int descriptor = open(file, O_WRONLY | O_CLOEXEC);
      if (descriptor >= 0) {
        fallocate(descriptor, FALLOC_FL_KEEP_SIZE, position, length);
        close(descriptor);
      }
    }

    private static native int open(String path, int flags);

    private static native int fallocate(int descriptor, int mode, long position, long length);

    private static native int close(int descriptor);
  }
}
