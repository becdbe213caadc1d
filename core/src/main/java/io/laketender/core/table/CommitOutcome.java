package io.laketender.core.table;

import io.laketender.core.LaketenderException;

/** How the commit of one result ended. */
public sealed interface CommitOutcome {
  /** The result is part of {@code version}; {@code earlier} if a past call put it there. */
  record Committed(long version, boolean earlier) implements CommitOutcome {}

  /** The result is certainly not committed and never can be, so its files may be removed. */
  record Conflicted(String reason) implements CommitOutcome {}

  /** The commit may have landed. Nothing may be deleted until that is settled. */
  record Unknown(LaketenderException cause) implements CommitOutcome {}
}
