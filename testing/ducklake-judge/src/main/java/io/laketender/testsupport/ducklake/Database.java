package io.laketender.testsupport.ducklake;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** A JDBC connection without checked exceptions. */
final class Database implements AutoCloseable {
  private final Connection connection;

  Database(Connection connection) {
    this.connection = connection;
  }

  static Database open(String url) {
    return new Database(connect(url));
  }

  static Connection connect(String url) {
    Properties properties = new Properties();
    if (url.startsWith("jdbc:duckdb:")) {
      properties.setProperty("autoinstall_known_extensions", "false");
    }
    try {
      return DriverManager.getConnection(url, properties);
    } catch (SQLException e) {
      throw new IllegalStateException("cannot open " + url, e);
    }
  }

  /** A session of an in-memory DuckDB; its temporary tables are its own. */
  static Database scratch() {
    try {
      Database session = new Database(Shared.DUCKDB.duplicate());
      session.execute("SET TimeZone = 'UTC'");
      return session;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static String literal(@Nullable Object value) {
    if (value == null || value instanceof Number) {
      return value == null ? "NULL" : value.toString();
    }
    return "'" + value.toString().replace("'", "''") + "'";
  }

  static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage() + " in " + sql, e);
    }
  }

  List<Row> query(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<Row> rows = new ArrayList<>();
      ResultSetMetaData shape = result.getMetaData();
      while (result.next()) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int column = 1; column <= shape.getColumnCount(); column++) {
          String label = shape.getColumnLabel(column);
          values.put(values.containsKey(label) ? label + column : label, result.getObject(column));
        }
        rows.add(new Row(values));
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage() + " in " + sql, e);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Starting DuckDB costs more than reading a fixture, so it is done once. */
  private static final class Shared {
    static final DuckDBConnection DUCKDB = (DuckDBConnection) connect("jdbc:duckdb:");

    private Shared() {}
  }
}
