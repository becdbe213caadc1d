package io.laketender.simulation;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A row's values by column number, without its nulls. Column 0 is its id. */
record Row(Map<Integer, Long> values) {
  static final int ID = 0;

  Row {
    values = Collections.unmodifiableMap(new TreeMap<>(values));
  }

  static Row random(long id, Collection<Integer> columns, Dice dice) {
    Row row = new Row(Map.of(ID, id));
    for (int column : columns) {
      row = column == ID ? row : row.withRandom(column, dice);
    }
    return row;
  }

  static List<Row> sorted(Stream<Row> rows) {
    return rows.sorted(Comparator.comparingLong(Row::id)).toList();
  }

  long id() {
    return values.get(ID);
  }

  Row withRandom(int column, Dice dice) {
    return with(column, dice.oneIn(5) ? null : Long.valueOf(dice.below(1000)));
  }

  Row with(int column, Long valueOrNull) {
    Map<Integer, Long> changed = new HashMap<>(values);
    changed.compute(column, (same, old) -> valueOrNull);
    return new Row(changed);
  }

  Row only(Collection<Integer> columns) {
    Map<Integer, Long> kept = new HashMap<>(values);
    kept.keySet().retainAll(columns);
    return new Row(kept);
  }

  @Override
  public String toString() {
    return values.toString();
  }
}
