package io.laketender.table.lance.index;

import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Transaction;
import java.util.List;
import java.util.Optional;

/** Leaves every index as it is, and says why. */
final class AbsentMaintainer implements IndexMaintainer, IndexMaintainer.Remap {
  private static final String REASON = "laketender-index-lance is not on the class path";

  @Override
  public Obstacles obstacles(Environment environment, Options options) {
    return (fragment, segment, indexes) -> Optional.of(REASON);
  }

  @Override
  public Remap startRemap(Environment environment, boolean defer, RemapSettings settings) {
    return this;
  }

  @Override
  public List<IndexReport.Index> update(IndexedTable table, Options options) {
    return table.read().byName().values().stream()
        .map(segments -> segments.get(0))
        .map(
            first ->
                new IndexReport.Index(
                    first.getName(),
                    IndexKind.of(first).label(),
                    IndexReport.Action.SKIPPED,
                    0,
                    REASON))
        .toList();
  }

  @Override
  public Followed follow(
      TableIndexes indexes, List<Transaction.Rewrite.Group> groups, long spareId) {
    return new Followed(indexes.entries(), List.of(), false, List.of());
  }

  @Override
  public void discardAllBut(List<IndexSegment> entries) {}
}
