package io.laketender.index.lance.internal.build;

import io.laketender.core.storage.ScratchFolder;
import io.laketender.index.lance.internal.segment.IndexSkippedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.slf4j.LoggerFactory;

/** A new local folder, which closing removes with all that it holds. */
public record Scratch(ScratchFolder held) implements AutoCloseable {
  public static Scratch below(Path parent, String prefix) throws IOException {
    return new Scratch(
        ScratchFolder.takeOver(Files.createTempDirectory(Files.createDirectories(parent), prefix)));
  }

  public Path folder() {
    return held.path();
  }

  /** Skips the index unless this much more fits on the folder's disk. */
  public void requireRoom(long bytes) throws IOException {
    long free = Files.getFileStore(folder()).getUsableSpace();
    if (free < bytes) {
      throw new IndexSkippedException(
          String.format(
              Locale.ROOT,
              "building it needs %,d MB more, but only %,d MB are free in %s; make room or choose"
                  + " another temporary folder",
              bytes / 1_000_000 + 1,
              free / 1_000_000,
              folder().getParent()));
    }
  }

  @Override
  public void close() {
    try {
      held.close();
    } catch (IOException e) {
      // The outcome of the work, which may be committed by now, matters more than its litter.
      LoggerFactory.getLogger(Scratch.class).warn("Cannot remove {}: {}", folder(), e.toString());
    }
  }
}
