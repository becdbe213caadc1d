package io.laketender.table.ducklake.internal.jdbc;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The current row of a query, by column name. */
public final class Row {
  /** Turns a row into a value. */
  @FunctionalInterface
  public interface Mapper<T> {
    T map(Row row) throws SQLException;
  }

  private final ResultSet result;

  /** Drivers search a result's columns for a name anew on every call. */
  private final Map<String, Integer> positions = new HashMap<>();

  Row(ResultSet result) throws SQLException {
    this.result = result;
    ResultSetMetaData columns = result.getMetaData();
    for (int position = 1; position <= columns.getColumnCount(); position++) {
      positions.put(columns.getColumnLabel(position), position);
    }
  }

  public boolean has(String column) {
    return positions.containsKey(column);
  }

  public long number(String column) throws SQLException {
    return present(column, optionalNumber(column));
  }

  public @Nullable Long optionalNumber(String column) throws SQLException {
    long number = result.getLong(position(column));
    return result.wasNull() ? null : number;
  }

  public String text(String column) throws SQLException {
    return present(column, optionalText(column));
  }

  public @Nullable String optionalText(String column) throws SQLException {
    return result.getString(position(column));
  }

  /** Null counts as false. */
  public boolean flag(String column) throws SQLException {
    return result.getBoolean(position(column));
  }

  /** A timestamp that the query has cast to text. */
  public Instant moment(String column) throws SQLException {
    return Moments.parse(text(column));
  }

  public byte @Nullable [] bytes(String column) throws SQLException {
    return result.getBytes(position(column));
  }

  private int position(String column) throws SQLException {
    return present(column, positions.get(column));
  }

  private static <T> T present(String column, @Nullable T value) throws SQLException {
    if (value == null) {
      throw new SQLException("a row has no " + column);
    }
    return value;
  }
}
