package io.laketender.simulation;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A connection, for statements that the simulation itself makes. */
record Database(Connection connection) implements AutoCloseable {
  /** One row of a result. */
  record Values(Map<String, Object> byName) {
    Long number(String name) {
      return byName.get(name) instanceof Number number ? number.longValue() : null;
    }

    long numberOr(String name, long ifNull) {
      return Objects.requireNonNullElse(number(name), ifNull);
    }

    String text(String name) {
      return (String) byName.get(name);
    }

    boolean isVisibleAt(long snapshot) {
      return number("begin_snapshot") <= snapshot
          && snapshot < numberOr("end_snapshot", Long.MAX_VALUE);
    }
  }

  static Database open(String url) {
    return new Database(Unchecked.get(() -> DriverManager.getConnection(url)));
  }

  void execute(String statements, Object... arguments) {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(statements.formatted(arguments));
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage() + " in " + statements, e);
    }
  }

  List<Values> query(String query, Object... arguments) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query.formatted(arguments))) {
      List<Values> rows = new ArrayList<>();
      while (result.next()) {
        Map<String, Object> values = new HashMap<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          values.put(result.getMetaData().getColumnLabel(column), result.getObject(column));
        }
        rows.add(new Values(values));
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage() + " in " + query, e);
    }
  }

  @Override
  public void close() {
    Unchecked.run(connection::close);
  }
}
