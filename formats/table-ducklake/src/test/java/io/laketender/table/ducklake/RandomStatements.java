package io.laketender.table.ducklake;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A user's writes to one table {@code t}: small and large ones, in transactions, and ALTERs. */
final class RandomStatements {
  private final Random random;
  private final List<String> given = new ArrayList<>();
  private final List<String> alterations =
      new ArrayList<>(
          List.of(
              "ALTER TABLE t ADD COLUMN extra INTEGER DEFAULT 7",
              "ALTER TABLE t ALTER n TYPE BIGINT",
              "ALTER TABLE t RENAME spare TO renamed",
              "ALTER TABLE t ADD COLUMN nest.more VARCHAR",
              "ALTER TABLE t SET PARTITIONED BY (kind)",
              "ALTER TABLE t RESET PARTITIONED BY",
              "ALTER TABLE t SET SORTED BY (n DESC)",
              "CREATE MACRO wrapped(a, size := 4) AS a % size; ALTER TABLE t SET SORTED BY"
                  + " (wrapped(id))",
              "COMMENT ON TABLE t IS 'events'"));
  private int rows;

  RandomStatements(Random random) {
    this.random = random;
    Collections.shuffle(alterations, random);
  }

  /** The extension's CHECKPOINT fails on a table that is sorted by a macro. */
  RandomStatements withoutMacros() {
    alterations.removeIf(statement -> statement.contains("MACRO"));
    return this;
  }

  String first() {
    return noted(
        "CREATE TABLE t (id INTEGER, n INTEGER, kind VARCHAR, x DOUBLE, spare DATE,"
            + " nest STRUCT(items INTEGER[]));"
            + insert());
  }

  String next(int count) {
    List<String> statements = new ArrayList<>();
    while (statements.size() < count) {
      statements.add(
          switch (random.nextInt(8)) {
            case 0 -> alterations.isEmpty() ? insert() : alterations.remove(0);
            case 1 -> "BEGIN; %s; %s; COMMIT".formatted(insert(), change());
            case 2, 3, 4 -> change();
            default -> insert();
          });
    }
    return noted(String.join(";\n", statements));
  }

  /** All statements so far. */
  @Override
  public String toString() {
    return String.join(";\n--\n", given);
  }

  /** Up to ten rows are inlined. */
  private String insert() {
    int first = rows;
    rows += random.nextBoolean() ? 1 + random.nextInt(4) : 11 + random.nextInt(20);
    return ("INSERT INTO t BY NAME SELECT i AS id, i * 7 %% 11 AS n, ['a', 'b c', NULL][i %% 3 + 1]"
            + " AS kind, nullif(i %% 5, 0) / 4 AS x, {'items': [i, NULL]} AS nest FROM"
            + " range(%d, %d) r(i)")
        .formatted(first, rows);
  }

  private String change() {
    int from = random.nextInt(rows);
    String where =
        " WHERE id BETWEEN %d AND %d".formatted(from, from + (random.nextBoolean() ? 1 : 14));
    return (random.nextBoolean() ? "DELETE FROM t" : "UPDATE t SET n = n + 100") + where;
  }

  private String noted(String statements) {
    given.add(statements);
    return statements;
  }
}
