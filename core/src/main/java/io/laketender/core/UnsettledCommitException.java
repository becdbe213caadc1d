package io.laketender.core;

import java.io.Serial;

/**
 * A commit may or may not have landed, and reading back did not tell. Its files are kept, and the
 * run deletes nothing more of that table.
 */
public final class UnsettledCommitException extends LaketenderException {
  @Serial private static final long serialVersionUID = 1L;

  public UnsettledCommitException(String subject, LaketenderException cause) {
    super(
        "%s: cannot tell whether a commit landed (%s); its files were kept, so run again once that is mended"
            .formatted(subject, cause.getMessage()),
        cause);
  }
}
