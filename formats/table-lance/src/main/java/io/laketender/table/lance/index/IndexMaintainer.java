package io.laketender.table.lance.index;

import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** Keeps a table's indexes right. Without one, the rows that an index covers never move. */
public interface IndexMaintainer {
  /** That of {@code laketender-index-lance}, or else one that leaves every index as it is. */
  static IndexMaintainer onClassPath() {
    return ServiceLoader.load(IndexMaintainer.class, IndexMaintainer.class.getClassLoader())
        .findFirst()
        .orElseGet(AbsentMaintainer::new);
  }

  /** Starts looking for the fragments that a compaction with these options has to leave alone. */
  Obstacles obstacles(Environment environment, Options options);

  /** Starts the index work of one commit of rewrites. */
  Remap startRemap(Environment environment, boolean defer, RemapSettings settings);

  /** Catches up with deferred remaps and indexes new rows, or in a dry run says that it would. */
  List<IndexReport.Index> update(IndexedTable table, Options options);

  /** May remember its findings from one version to the next, since files never change. */
  interface Obstacles {
    /** Why the rows of a fragment that this segment covers must stay where they are, if so. */
    Optional<String> to(DataFragment fragment, IndexSegment segment, TableIndexes indexes);
  }

  /** Follows the attempts at one commit, and keeps what it has written for as long as that fits. */
  interface Remap {
    /**
     * Writes what the indexes need if these groups are rewritten on top of their version.
     *
     * @param spareId a fragment id that the commit can use up without making a fragment of it
     */
    Followed follow(TableIndexes indexes, List<Transaction.Rewrite.Group> groups, long spareId);

    /** Removes all that it has written, but for what these entries name. */
    void discardAllBut(List<IndexSegment> entries);
  }

  /**
   * The indexes after a rewrite.
   *
   * @param entries the whole index section
   * @param remapped the segments that got new files, which hold the new fragments' ids
   */
  record Followed(
      List<IndexSegment> entries,
      List<Transaction.Rewrite.RemappedIndex> remapped,
      boolean usesSpareId,
      List<String> warnings) {}
}
