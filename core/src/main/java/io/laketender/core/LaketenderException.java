package io.laketender.core;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/**
 * A failure that a user can act on. Its message is one line that holds no credential: what failed,
 * why, and what to do. Its wording may change, so tell failures apart by their class.
 */
public class LaketenderException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1L;

  public LaketenderException(String message) {
    super(message);
  }

  public LaketenderException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
