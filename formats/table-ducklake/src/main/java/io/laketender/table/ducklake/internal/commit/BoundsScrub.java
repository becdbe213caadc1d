package io.laketender.table.ducklake.internal.commit;

import io.laketender.format.parquet.internal.model.Column;
import io.laketender.table.ducklake.internal.catalog.Bounds;
import io.laketender.table.ducklake.internal.catalog.CatalogVersion;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.FileBounds;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import io.laketender.table.ducklake.internal.snapshot.TableDefinition;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a table's bounds to the values that any retained snapshot has, since a bound is a copy of
 * some row's value. DuckDB skips a table by its bounds, so one that is in any doubt stays.
 */
public final class BoundsScrub {
  private final Sql sql;
  private final LakeTable table;
  private final CatalogVersion version;
  private final List<DataFileRow> files;
  private final List<String> doubtful = new ArrayList<>();
  private boolean changed;

  private record Stored(long columnId, @Nullable String min, @Nullable String max) {}

  private record ColumnVersion(
      String name, String type, long begin, @Nullable String initialDefault) {}

  public BoundsScrub(Session session, LakeTable table, List<DataFileRow> files) {
    this.sql = session.sql();
    this.table = table;
    this.version = session.settings().version();
    this.files = files;
  }

  /** Returns whether any bound has changed. */
  public boolean run() {
    sql.query(
            "SELECT column_id, min_value, max_value FROM {table_column_stats} WHERE table_id = ?",
            row ->
                new Stored(
                    row.number("column_id"),
                    row.optionalText("min_value"),
                    row.optionalText("max_value")),
            table.id())
        .forEach(this::scrub);
    return changed;
  }

  /** The columns of which a bound may still be a deleted row's value. */
  public List<String> doubtful() {
    return doubtful;
  }

  private void scrub(Stored stored) {
    List<ColumnVersion> versions =
        sql.query(
            "SELECT column_name, column_type, begin_snapshot, initial_default FROM {column} WHERE"
                + " table_id = ? AND column_id = ? ORDER BY begin_snapshot",
            row ->
                new ColumnVersion(
                    row.text("column_name"),
                    row.text("column_type"),
                    row.number("begin_snapshot"),
                    row.optionalText("initial_default")),
            table.id(),
            stored.columnId());
    if (versions.isEmpty() || versions.get(0).type().equals("boolean")) {
      return;
    }
    ColumnVersion latest = versions.get(versions.size() - 1);
    Set<String> values = new HashSet<>();

    boolean filesKnown = addFileBounds(stored.columnId(), versions.get(0), values);
    boolean complete = addInlined(stored.columnId(), values) && filesKnown;
    if (Stream.of(stored.min(), stored.max())
        .allMatch(bound -> bound == null || values.contains(bound))) {
      return;
    }
    Optional<Comparator<String>> order =
        Bounds.orderOf(latest.type(), values).filter(any -> complete);
    if (order.isEmpty()) {
      doubtful.add(latest.name());
      return;
    }
    if (versions.get(0).type().equals("float32") && !latest.type().equals("float32")) {
      admitAsFloats(values);
    }
    replace(stored, "min", stored.min(), values.stream().min(order.get()));
    replace(stored, "max", stored.max(), values.stream().max(order.get()));
  }

  /** Returns whether every file's values are known to lie between those that were added. */
  private boolean addFileBounds(long columnId, ColumnVersion first, Set<String> values) {
    Map<Long, FileBounds> bounds = FileBounds.of(sql, table.id(), columnId);
    boolean complete = true;
    for (DataFileRow file : files) {
      FileBounds known = bounds.get(file.id());
      if (known == null) {
        Optional.ofNullable(first.initialDefault()).ifPresent(values::add);
        complete &= file.lastSnapshot() < first.begin() || isDropped(columnId);
      } else {
        known.texts().forEach(values::add);
        complete &= known.isAllNull() || known.texts().findAny().isPresent();
      }
    }
    return complete;
  }

  /** The same for inlined rows, of which only whole columns can be read here. */
  private boolean addInlined(long columnId, Set<String> values) {
    boolean complete = true;
    for (InlinedTable inlined : InlinedTable.of(sql, table.id())) {
      if (inlined.tally(sql, Long.MAX_VALUE).rows() > 0) {
        List<Column> column =
            TableDefinition.columnsOf(sql, inlined).stream()
                .filter(each -> each.id() == columnId)
                .toList();
        complete &= !column.isEmpty() || isDropped(columnId);
        if (!column.isEmpty()) {
          inlined.forEachRow(
              sql,
              column,
              Long.MAX_VALUE,
              Long.MAX_VALUE,
              row -> Optional.ofNullable(row.values().get(0)).ifPresent(values::add));
        }
      }
    }
    return complete;
  }

  /**
   * The text of a float is another number once the column holds doubles. Bounds that enclose both
   * may be no row's value, which a count above the live rows tells DuckDB.
   */
  private void admitAsFloats(Set<String> values) {
    List.copyOf(values).stream()
        .mapToDouble(Float::parseFloat)
        .filter(Double::isFinite)
        .forEach(value -> values.add(BigDecimal.valueOf(value).toPlainString()));
    sql.execute(
        "UPDATE {table_stats} SET record_count = record_count + 1 WHERE table_id = ?", table.id());
    changed = true;
  }

  private boolean isDropped(long columnId) {
    return sql.number(
            "SELECT count(*) AS value FROM {column} WHERE table_id = ? AND column_id = ? AND"
                + " (end_snapshot IS NULL OR end_snapshot > (SELECT min(snapshot_id) FROM"
                + " {snapshot}))",
            table.id(),
            columnId)
        == 0;
  }

  private void replace(Stored stored, String side, @Nullable String old, Optional<String> bound) {
    if (old != null && !bound.equals(Optional.of(old))) {
      String inexact =
          version.isAtLeast(CatalogVersion.V1_1) ? ", %s_is_exact = false".formatted(side) : "";
      sql.execute(
          "UPDATE {table_column_stats} SET %s_value = ?%s WHERE table_id = ? AND column_id = ?"
              .formatted(side, inexact),
          bound.orElse(null),
          table.id(),
          stored.columnId());
      changed = true;
    }
  }
}
