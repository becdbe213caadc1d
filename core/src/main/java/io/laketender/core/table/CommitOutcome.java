package io.laketender.core.table;

import io.laketender.core.LaketenderException;
import java.util.List;
import java.util.Set;

/**
 * How the commit of one result ended. An adapter that is in any doubt must answer {@link Unknown}:
 * {@link Conflicted} can have the files deleted.
 */
public sealed interface CommitOutcome {
  /**
   * The result is part of {@code version}; {@code earlier} if a past call put it there.
   *
   * @param warnings side effects that the user should know of
   */
  record Committed(long version, boolean earlier, List<String> warnings) implements CommitOutcome {
    public Committed {
      warnings = List.copyOf(warnings);
    }

    public Committed(long version, boolean earlier) {
      this(version, earlier, List.of());
    }
  }

  /**
   * The result is certainly not committed, so a run that alone holds it may remove its files.
   *
   * @param changedSources the ids of its sources that another writer changed, which the next plan
   *     avoids. A change that shows in a fragment's rows, files or size is found without this
   */
  record Conflicted(String reason, Set<Long> changedSources) implements CommitOutcome {
    public Conflicted {
      changedSources = Set.copyOf(changedSources);
    }

    public Conflicted(String reason) {
      this(reason, Set.of());
    }
  }

  /** The commit may have landed. Nothing may be deleted until that is settled. */
  record Unknown(LaketenderException cause) implements CommitOutcome {}
}
