package io.laketender.table.ducklake.internal.jdbc;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What has been read of a catalog that cannot change meanwhile. A statement costs DuckDB about a
 * millisecond however little it reads, which adds up over a lake of many small tables. Transactions
 * use it in turn.
 */
final class Answers {
  /** A question that was asked of this many tables is likely to be asked of all. */
  private static final int TABLES_ASKED_ALONE = 8;

  private final Map<List<?>, Object> known = new HashMap<>();
  private final Map<List<?>, Integer> timesAsked = new HashMap<>();

  @SuppressWarnings("unchecked") // One question has answers of one type.
  <T> T once(List<?> question, Supplier<T> reader) {
    T answer = (T) known.get(question);
    if (answer == null) {
      answer = reader.get();
      known.put(question, answer);
    }
    return answer;
  }

  /** Counts a question about one table, and says whether to answer it for all of them. */
  boolean isFrequent(List<?> question) {
    return timesAsked.merge(question, 1, Integer::sum) > TABLES_ASKED_ALONE;
  }
}
