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
import java.util.function.Supplier;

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

  /** Takes the file's lock once for all the statements of {@code work}. */
  <T> T inTransaction(Supplier<T> work) {
    execute("BEGIN");
    try {
      return work.get();
    } finally {
      execute("COMMIT");
    }
  }

  List<Values> query(String query, Object... arguments) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query.formatted(arguments))) {
      List<String> names = new ArrayList<>();
      for (int column = result.getMetaData().getColumnCount(); column > 0; column--) {
        names.add(0, result.getMetaData().getColumnLabel(column));
      }
      List<Values> rows = new ArrayList<>();
      while (result.next()) {
        Map<String, Object> values = new HashMap<>();
        for (int column = 0; column < names.size(); column++) {
          values.put(names.get(column), result.getObject(column + 1));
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
