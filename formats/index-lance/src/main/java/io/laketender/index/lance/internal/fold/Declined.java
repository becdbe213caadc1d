package io.laketender.index.lance.internal.fold;

import io.laketender.core.LaketenderException;
import java.io.Serial;

/** An index stays as it was. The message says why, and the rest of the run goes on. */
final class Declined extends LaketenderException {
  @Serial private static final long serialVersionUID = 1L;

  Declined(String reason) {
    super(reason);
  }

  Declined(String reason, Throwable cause) {
    super(reason, cause);
  }
}
