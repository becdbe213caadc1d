package io.laketender.table.ducklake.internal.snapshot;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.format.RunMarks;
import io.laketender.core.option.Options;
import io.laketender.core.option.RowOrder;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.format.parquet.internal.model.SortOrder;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Settings;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * The order that a table's rows are to have across its files.
 *
 * @param columns for each key, the column that it is, unless it is an expression
 * @param isLakesOwn whether it comes from {@code SET SORTED BY}
 */
public record TableOrder(
    SortOrder keys, List<Optional<Column>> columns, boolean clustered, boolean isLakesOwn) {
  private static final Set<String> UNSORTABLE =
      Set.of("struct", "list", "map", "variant", "geometry", "json", "null");

  /**
   * The call's order, else the one that is stored for Laketender, else the lake's own. A call for
   * merges or rewrites alone stands for DuckLake's, which sorts within each file only.
   */
  static Optional<TableOrder> of(
      LakeTable table,
      Options options,
      Settings settings,
      SortOrder lakesOwn,
      List<Column> columns) {
    boolean isWholeCompaction = options.get(DuckLakeOptions.COMPACT_ONLY).isEmpty();
    Optional<RowOrder> given =
        RowOrder.in(options).or(() -> isWholeCompaction ? settings.order(table) : Optional.empty());
    if (given.isPresent()) {
      return given.filter(order -> !order.keys().isEmpty()).map(order -> of(table, order, columns));
    }
    return Optional.of(lakesOwn)
        .filter(order -> isWholeCompaction && !order.keys().isEmpty())
        .map(
            order ->
                new TableOrder(
                    order,
                    order.keys().stream()
                        .map(key -> named(columns, key.expression().replaceAll("^\"(.*)\"$", "$1")))
                        .toList(),
                    false,
                    true));
  }

  /** Throws an {@link InvalidOptionException} that names a key which is unknown or has no order. */
  public static void requirePossible(Sql sql, LakeTable table, RowOrder order) {
    of(table, order, new TableDefinition(sql, table.id()).columnsAt(SnapshotRow.latest(sql).id()));
  }

  private static TableOrder of(LakeTable table, RowOrder order, List<Column> all) {
    List<SortKey> keys = new ArrayList<>();
    List<Optional<Column>> columns = new ArrayList<>();
    for (RowOrder.Key key : order.keys()) {
      List<Column> path = pathTo(all, key.column());
      if (path.isEmpty()) {
        throw RowOrder.unknown(
            table.name().toString(), key, all.stream().map(Column::name).toList());
      }
      Column column = path.get(path.size() - 1);
      if (UNSORTABLE.contains(column.type())) {
        throw RowOrder.unsortable(table.name().toString(), key, column.type());
      }
      String expression = Sql.quote(path.get(0).name());
      for (Column field : path.subList(1, path.size())) {
        expression = "(" + expression + ")." + Sql.quote(field.name());
      }
      keys.add(new SortKey(expression, key.descending(), key.nullsFirst()));
      columns.add(Optional.of(column));
    }
    return new TableOrder(new SortOrder(keys, all, List.of()), columns, order.clustered(), false);
  }

  /** A column, or the structs down to a field. Empty if there is none of this name. */
  private static List<Column> pathTo(List<Column> columns, String name) {
    Optional<Column> whole = named(columns, name);
    int dot = name.indexOf('.');
    if (whole.isPresent() || dot < 0) {
      return whole.stream().toList();
    }
    Optional<Column> parent =
        named(columns, name.substring(0, dot)).filter(column -> column.type().equals("struct"));
    List<Column> rest =
        parent.map(struct -> pathTo(struct.children(), name.substring(dot + 1))).orElse(List.of());
    return rest.isEmpty() ? rest : Stream.concat(parent.stream(), rest.stream()).toList();
  }

  private static Optional<Column> named(List<Column> columns, String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  /** Columns count by their ids, so that a renamed one keeps its order. */
  RunMarks marks() {
    StringJoiner order = new StringJoiner(",", clustered ? "clustered " : "sorted ", "");
    for (int index = 0; index < columns.size(); index++) {
      SortKey key = keys.keys().get(index);
      String byId = columns.get(index).map(column -> "#" + column.id()).orElse(key.expression());
      order.add(byId + " " + key.descending() + " " + key.nullsFirst());
    }
    return new RunMarks(order.toString());
  }
}
