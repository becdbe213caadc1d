package io.laketender.table.ducklake.internal.snapshot;

import static java.util.Objects.requireNonNull;

import io.laketender.core.format.RunMarks;
import io.laketender.core.plan.KeyRange;
import io.laketender.core.plan.Ordering;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.OrderedRun;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.table.ducklake.internal.catalog.Bounds;
import io.laketender.table.ducklake.internal.catalog.FileBounds;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How far a table's files are in its order, going by their names and the catalog's bounds. */
record FileOrder(TableOrder order, Map<Column, Map<Long, FileBounds>> bounds) {
  static FileOrder read(Sql sql, long tableId, TableOrder order) {
    Map<Column, Map<Long, FileBounds>> bounds = new LinkedHashMap<>();
    order.columns().stream()
        .flatMap(Optional::stream)
        .forEach(column -> bounds.put(column, FileBounds.of(sql, tableId, column.id())));
    return new FileOrder(order, bounds);
  }

  Ordering ordering(Map<Long, LiveFile> files, long maxBytes) {
    RunMarks marks = order.marks();
    Map<Long, String> runs = new HashMap<>();
    files.forEach(
        (id, file) -> marks.in(file.row().path().fileName()).ifPresent(run -> runs.put(id, run)));
    // Each run of clustered rows has a curve of its own.
    Map<Long, KeyRange> ranges =
        order
            .columns()
            .get(0)
            .filter(column -> !order.clustered())
            .map(column -> ranges(column, files.keySet(), true))
            .orElse(Map.of());
    return new Ordering(runs, ranges, order.columns().size() > 1, order.isLakesOwn(), maxBytes);
  }

  Map<String, Map<Long, KeyRange>> keyRanges(Set<Long> files) {
    Map<String, Map<Long, KeyRange>> ranges = new LinkedHashMap<>();
    bounds.keySet().forEach(column -> ranges.put(column.name(), ranges(column, files, false)));
    return ranges;
  }

  OrderedRun runOf(List<LiveFile> sources) {
    return new OrderedRun(
        order
            .marks()
            .forRewriteOf(sources.stream().map(file -> file.row().path().fileName()).toList()),
        order.clustered());
  }

  private Map<Long, KeyRange> ranges(Column column, Set<Long> files, boolean withNulls) {
    Map<Long, FileBounds> stored = requireNonNull(bounds.get(column));
    Map<Long, KeyRange.Bounds<String>> known = new HashMap<>();
    for (long id : files) {
      List<String> texts =
          Stream.ofNullable(stored.get(id))
              .filter(file -> !file.hasNan())
              .flatMap(FileBounds::texts)
              .toList();
      if (!texts.isEmpty() && Bounds.orderOf(column.type(), texts).isPresent()) {
        known.put(id, new KeyRange.Bounds<>(texts.get(0), texts.get(1)));
      }
    }
    Map<Long, KeyRange> ranges =
        new HashMap<>(
            Bounds.orderOf(column.type(), List.of())
                .map(values -> KeyRange.rank(known, values))
                .orElse(Map.of()));
    for (long id : files) {
      FileBounds file = stored.get(id);
      if (file != null && withNulls && !Objects.equals(file.nulls(), 0L)) {
        ranges.computeIfPresent(id, (same, range) -> reachingNulls(range));
      }
      if (file == null || withNulls || !file.isAllNull()) {
        ranges.putIfAbsent(id, KeyRange.ALL);
      }
    }
    return ranges;
  }

  private KeyRange reachingNulls(KeyRange range) {
    SortKey key = order.keys().keys().get(0);
    return key.nullsFirst() == key.descending()
        ? new KeyRange(range.first(), Long.MAX_VALUE)
        : new KeyRange(Long.MIN_VALUE, range.last());
  }
}
