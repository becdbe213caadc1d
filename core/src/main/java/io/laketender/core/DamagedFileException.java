package io.laketender.core;

import io.laketender.core.storage.Location;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A file's content contradicts its format, or the metadata that names it. */
public final class DamagedFileException extends LaketenderException {
  @Serial private static final long serialVersionUID = 1L;

  // As text, since the exception may be serialised on a cluster.
  private final String file;

  public DamagedFileException(Location file, String problem) {
    this(file, problem, null);
  }

  public DamagedFileException(Location file, String problem, @Nullable Throwable cause) {
    super(
        file
            + " is damaged: "
            + problem
            + "; run repair --from BACKUP or, without a backup, repair --drop-damaged",
        cause);
    this.file = file.toString();
  }

  public Location file() {
    return Location.parse(file);
  }
}
