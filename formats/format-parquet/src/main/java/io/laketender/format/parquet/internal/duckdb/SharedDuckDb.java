package io.laketender.format.parquet.internal.duckdb;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * One DuckDB for all work that is too small to be worth starting another, which takes longer than
 * reading a small file does. It runs no thread of its own, and keeps nothing of what it reads. It
 * is not confined to a folder, so it must never be given SQL from a catalog.
 */
final class SharedDuckDb {
  private static @Nullable DuckDBConnection instance;

  private SharedDuckDb() {}

  static synchronized DuckDBConnection connect() throws SQLException {
    if (instance == null) {
      instance = start();
    }
    return instance.duplicate();
  }

  private static DuckDBConnection start() throws SQLException {
    Properties settings = Workspace.offline(1);
    settings.setProperty("temp_directory", "");
    DuckDBConnection started =
        (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    try (Statement statement = started.createStatement()) {
      statement.execute(
          "SET GLOBAL TimeZone = 'UTC'; SET enable_external_file_cache = false; SET"
              + " lock_configuration = true");
    }
    return started;
  }
}
