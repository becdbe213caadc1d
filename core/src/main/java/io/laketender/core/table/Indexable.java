package io.laketender.core.table;

import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import java.util.Set;

/** A {@link ManifestStore} whose table can have indexes. */
public interface Indexable {
  /** Brings the indexes up to date or, in a dry run, says what that takes. */
  Outcome updateIndexes(Options options);

  /** What an update did, and the versions that it added. */
  record Outcome(IndexReport.Table table, Set<Long> committedVersions) {
    public Outcome {
      committedVersions = Set.copyOf(committedVersions);
    }
  }
}
