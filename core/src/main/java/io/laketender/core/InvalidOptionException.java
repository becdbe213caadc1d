package io.laketender.core;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** An option, a stored config value or a target that is malformed or does not apply. */
public final class InvalidOptionException extends LaketenderException {
  @Serial private static final long serialVersionUID = 1L;

  public InvalidOptionException(String message) {
    super(message);
  }

  public InvalidOptionException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
