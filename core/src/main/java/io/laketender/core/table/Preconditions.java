package io.laketender.core.table;

import io.laketender.core.option.Options;

/** A {@link ManifestStore} that can refuse a call for all its tables at once, before any work. */
public interface Preconditions {
  /** Throws unless these options lead to the tables' files. Config is never held up by this. */
  void checkFilesLocatable(Options options);

  /** Throws if a compaction with these options could not commit. A dry run asks too. */
  void checkCompactable(Options options);
}
