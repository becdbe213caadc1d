package io.laketender.benchmarks.ducklake;

import io.laketender.benchmarks.race.Contender;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

/** An embedded DuckDB on the benchmark's number of threads. */
final class DuckDb implements Closeable {
  private final Connection connection;

  private DuckDb(String file) throws IOException {
    Properties settings = new Properties();
    settings.setProperty("threads", Integer.toString(Contender.THREADS));
    settings.setProperty("autoinstall_known_extensions", "false");
    // Clones reuse their paths, and each run has to read its own.
    settings.setProperty("enable_external_file_cache", "false");
    try {
      connection = DriverManager.getConnection("jdbc:duckdb:" + file, settings);
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  static DuckDb inMemory() throws IOException {
    return new DuckDb("");
  }

  static DuckDb open(Path file) throws IOException {
    return new DuckDb(file.toString());
  }

  static String literal(Object value) {
    return "'" + value.toString().replace("'", "''") + "'";
  }

  static String list(List<?> values) {
    return values.stream().map(DuckDb::literal).collect(Collectors.joining(", ", "[", "]"));
  }

  void execute(String sql) throws IOException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Every value of the result as text, row after row. */
  List<String> values(String query) throws IOException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          values.add(rows.getString(column));
        }
      }
      return values;
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
