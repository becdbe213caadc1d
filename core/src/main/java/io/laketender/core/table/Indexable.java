package io.laketender.core.table;

import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import java.util.Set;

/** A {@link ManifestStore} whose table can have indexes. */
public interface Indexable {
  /** Brings the indexes up to date or, in a dry run, says what that takes. */
  Outcome updateIndexes(Options options);

  /**
   * The options for a further update in the same call. They leave out what is to happen only once,
   * such as retraining.
   */
  default Options forRepeatedUpdate(Options options) {
    return options;
  }

  /** What an update did, and the versions that it added. */
  record Outcome(IndexReport.Table table, Set<Long> committedVersions) {
    public Outcome {
      committedVersions = Set.copyOf(committedVersions);
    }
  }
}
