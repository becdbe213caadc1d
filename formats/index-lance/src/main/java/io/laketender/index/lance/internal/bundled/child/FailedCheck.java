package io.laketender.index.lance.internal.bundled.child;

import java.io.Serial;

/** A segment was built, but must not be used. */
final class FailedCheck extends Exception {
  @Serial private static final long serialVersionUID = 1L;

  FailedCheck(String finding) {
    super(finding);
  }
}
