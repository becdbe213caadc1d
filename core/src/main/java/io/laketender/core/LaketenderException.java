package io.laketender.core;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A failure that a user can act on. Its message is one line: what failed, why, and what to do. */
public class LaketenderException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1L;

  public LaketenderException(String message) {
    super(message);
  }

  public LaketenderException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
