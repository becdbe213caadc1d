package io.laketender.format.parquet.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.format.parquet.internal.source.StoredField;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.parquet.format.SchemaElement;

/** Orders a relation of working names by a table's sort keys. */
final class SortedQuery {
  private SortedQuery() {}

  /**
   * Selects from {@code relation}, which has the layout's columns.
   *
   * @param tieBreak the order of rows that the keys leave equal
   */
  static String of(String select, String relation, Layout layout, String tieBreak) {
    List<SortKey> keys = layout.sortOrder().keys();
    if (keys.isEmpty()) {
      return "SELECT %s FROM %s ORDER BY %s".formatted(select, relation, tieBreak);
    }
    StringJoiner values = new StringJoiner(", ");
    StringJoiner order = new StringJoiner(", ");
    for (int index = 0; index < keys.size(); index++) {
      SortKey key = keys.get(index);
      String name = Sql.identifier("laketender#key" + index);
      values.add("(" + key.expression() + "\n) AS " + name);
      order.add(
          name
              + (key.descending() ? " DESC" : " ASC")
              + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
    }
    return "SELECT %s FROM (SELECT *, %s FROM (SELECT *, %s FROM %s)) ORDER BY %s, %s"
        .formatted(select, values, currentColumns(layout), relation, order, tieBreak);
  }

  /** The keys name the table's current columns, which the layout's may be an older version of. */
  private static String currentColumns(Layout layout) {
    List<Column> written = layout.columns();
    StoredField root =
        new StoredField(
            new SchemaElement("schema"), written.stream().map(StoredField::of).toList());
    Projection projection = new Projection(root, index -> Sql.working(written.get(index)), null);
    List<Column> current = layout.sortOrder().columns();
    return IntStream.range(0, current.size())
        .mapToObj(
            position ->
                projection.read(current.get(position), position)
                    + " AS "
                    + Sql.identifier(current.get(position).name()))
        .collect(joining(", "));
  }
}
