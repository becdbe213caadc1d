package io.laketender.index.lance.internal.segment;

import io.laketender.core.LaketenderException;
import java.io.Serial;

/** An index stays as it was. The message says why, and the rest of the run goes on. */
public final class IndexSkippedException extends LaketenderException {
  @Serial private static final long serialVersionUID = 1L;

  public IndexSkippedException(String reason) {
    super(reason);
  }

  public IndexSkippedException(String reason, Throwable cause) {
    super(reason, cause);
  }
}
