package io.laketender.core;

import java.io.Serial;

/**
 * The table uses a flag, version, encoding or operation that is not understood; nothing changed.
 */
public final class UnsupportedTableException extends LaketenderException {
  @Serial private static final long serialVersionUID = 1L;

  public UnsupportedTableException(String message) {
    super(message);
  }
}
