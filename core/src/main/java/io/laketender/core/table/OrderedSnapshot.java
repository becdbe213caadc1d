package io.laketender.core.table;

import io.laketender.core.plan.KeyRange;
import io.laketender.core.plan.Ordering;
import java.util.Map;
import java.util.Optional;

/** A {@link Snapshot} of a table whose rows can be kept in an order across its fragments. */
public interface OrderedSnapshot extends Snapshot {
  /**
   * Empty unless the options or the table ask for an order. If they do, each task writes its rows
   * in it, as one run.
   */
  Optional<Ordering> ordering();

  /**
   * For each key of that order, the range of each fragment's values that are not null. A fragment
   * that has none is left out. This may read the keys' columns.
   */
  Map<String, Map<Long, KeyRange>> keyRanges();

  /** The ordering of any snapshot, which has none unless it is of this kind. */
  static Optional<Ordering> orderingOf(Snapshot snapshot) {
    return snapshot instanceof OrderedSnapshot ordered ? ordered.ordering() : Optional.empty();
  }
}
