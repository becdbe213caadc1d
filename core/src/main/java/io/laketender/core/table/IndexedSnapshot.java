package io.laketender.core.table;

import io.laketender.core.plan.Fragment;
import io.laketender.core.report.IndexHealth;
import java.util.List;
import java.util.Set;

/** A {@link Snapshot} of a table that can have indexes. */
public interface IndexedSnapshot extends Snapshot {
  /** How far each index is behind the table. */
  List<IndexHealth> indexes();

  /**
   * The indexes that a commit of these fragments has to rewrite. Tasks that share one are committed
   * together, so that this is done once.
   */
  Set<String> rewrittenOnCommit(List<Fragment> sources);

  /** The indexes of any snapshot, which has none unless it is of this kind. */
  static List<IndexHealth> indexesOf(Snapshot snapshot) {
    return snapshot instanceof IndexedSnapshot indexed ? indexed.indexes() : List.of();
  }

  /** The live rows that the most lagging index of any snapshot lacks; 0 if it has no index. */
  static long unindexedRowsOf(Snapshot snapshot) {
    return indexesOf(snapshot).stream().mapToLong(IndexHealth::unindexedRows).max().orElse(0);
  }
}
