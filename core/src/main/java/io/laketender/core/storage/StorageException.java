package io.laketender.core.storage;

import io.laketender.core.LaketenderException;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A store could not do what was asked. The message names the location and shows no secret. */
public final class StorageException extends LaketenderException {
  @Serial private static final long serialVersionUID = 1L;

  /** What a caller may conclude from the failure. */
  public enum Kind {
    /** The object does not exist. */
    NOT_FOUND,
    /** Throttling, a timeout or a lost reply: worth another try. A write may have landed. */
    TRANSIENT,
    /** Another try would fail the same way. */
    PERMANENT
  }

  private final Kind kind;
  private final String problem;
  // As text, since the exception may be serialised on a cluster.
  private final String location;

  public StorageException(Kind kind, Location location, String problem, @Nullable Throwable cause) {
    super(location + ": " + problem, cause);
    this.kind = kind;
    this.problem = problem;
    this.location = location.toString();
  }

  public static StorageException notFound(Location location) {
    return new StorageException(Kind.NOT_FOUND, location, "no such file", null);
  }

  /** The object ends before {@code wantedEnd}, the end of a range that was asked for. */
  public static StorageException tooShort(Location location, long wantedEnd) {
    return new StorageException(
        Kind.PERMANENT,
        location,
        "the file is shorter than the expected "
            + wantedEnd
            + " bytes; run repair --from BACKUP or, without a backup, repair --drop-damaged",
        null);
  }

  /** The same failure for another object, such as each one of a batch that failed whole. */
  public StorageException at(Location other) {
    return new StorageException(kind, other, problem, getCause());
  }

  public Kind kind() {
    return kind;
  }

  public Location location() {
    return Location.parse(location);
  }
}
