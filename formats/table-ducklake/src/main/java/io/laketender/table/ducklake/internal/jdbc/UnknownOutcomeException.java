package io.laketender.table.ducklake.internal.jdbc;

import io.laketender.core.LaketenderException;
import java.io.Serial;

/** The database did not say whether it committed a transaction. */
public final class UnknownOutcomeException extends LaketenderException {
  @Serial private static final long serialVersionUID = 1L;

  UnknownOutcomeException(String message, Throwable cause) {
    super(message, cause);
  }
}
