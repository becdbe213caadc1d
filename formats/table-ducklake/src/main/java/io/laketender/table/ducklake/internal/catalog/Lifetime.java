package io.laketender.table.ducklake.internal.catalog;

import io.laketender.table.ducklake.internal.jdbc.Row;
import java.sql.SQLException;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots that see a row. Either bound may name an expired snapshot.
 *
 * @param end the first snapshot that no longer sees it; null while the row is current
 */
public record Lifetime(long begin, @Nullable Long end) {
  /** From the columns {@code begin_snapshot} and {@code end_snapshot}. */
  public static Lifetime of(Row row) throws SQLException {
    return new Lifetime(row.number("begin_snapshot"), row.optionalNumber("end_snapshot"));
  }

  public boolean isOpen() {
    return end == null;
  }

  public boolean includes(long snapshot) {
    return begin <= snapshot && (end == null || snapshot < end);
  }

  /** The snapshots that see both rows, which may be none. */
  public Lifetime within(Lifetime other) {
    Long first = end == null || (other.end != null && other.end < end) ? other.end : end;
    return new Lifetime(Math.max(begin, other.begin), first);
  }

  /** Whether the row has ended and none of these snapshots sees it. */
  public boolean isDead(NavigableSet<Long> snapshots) {
    Long first = snapshots.ceiling(begin);
    return end != null && (first == null || first >= end);
  }
}
