package io.laketender.core;

import io.laketender.core.storage.Location;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A file's content contradicts its format, or the metadata that names it. */
public final class DamagedFileException extends LaketenderException {
  @Serial private static final long serialVersionUID = 1L;

  public DamagedFileException(Location file, String problem) {
    this(file, problem, null);
  }

  public DamagedFileException(Location file, String problem, @Nullable Throwable cause) {
    super(file + " is damaged: " + problem + "; restore it from a backup", cause);
  }
}
