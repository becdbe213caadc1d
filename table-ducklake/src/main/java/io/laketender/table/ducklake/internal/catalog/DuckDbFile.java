package io.laketender.table.ducklake.internal.catalog;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.LaketenderException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.duckdb.DuckDBDriver;

/** A catalog in a DuckDB file, which is locked only for the length of a transaction. */
record DuckDbFile(Path path) implements Connector {
  /** One process cannot have a file open for reading and for writing at once. */
  private static final Map<Path, Lock> TURNS = new ConcurrentHashMap<>();

  @Override
  public String name() {
    return CatalogAddress.PREFIX + path;
  }

  @Override
  public Optional<Path> file() {
    return Optional.of(path);
  }

  @Override
  public <T> T inTurn(Supplier<T> transaction) {
    Lock turn = TURNS.computeIfAbsent(path.normalize(), file -> new ReentrantLock(true));
    turn.lock();
    try {
      return transaction.get();
    } finally {
      turn.unlock();
    }
  }

  @Override
  public Connection connect(boolean writing) throws SQLException {
    try {
      return open(writing);
    } catch (SQLException e) {
      String message = String.valueOf(e.getMessage());
      if (message.contains("Could not set lock")) {
        throw new LaketenderException(
            name()
                + " is locked by another process; detach it there and run again, or move the"
                + " catalog to SQLite or PostgreSQL, which several processes can share",
            e);
      }
      if (message.contains("sqlite_scanner")) {
        throw new InvalidOptionException(
            path + " is an SQLite file; write it as ducklake:sqlite:" + path, e);
      }
      if (isOpenWithOtherSettings(e)) {
        throw new LaketenderException(
            name()
                + " is open in this process with settings of its own; pass that database to"
                + " DuckLakeFormat.over",
            e);
      }
      throw e;
    }
  }

  /** If the embedding program has the file open, only its settings get to share the instance. */
  private Connection open(boolean writing) throws SQLException {
    Map<String, String> offline = Map.of("autoinstall_known_extensions", "false");
    Map<String, String> own =
        writing
            ? offline
            : Map.of("autoinstall_known_extensions", "false", "duckdb.read_only", "true");
    for (Map<String, String> settings : List.of(own, offline)) {
      try {
        return open(settings);
      } catch (SQLException e) {
        if (!isOpenWithOtherSettings(e)) {
          throw e;
        }
      }
    }
    return open(Map.of());
  }

  private Connection open(Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings);
    return new DuckDBDriver().connect("jdbc:duckdb:" + path, properties);
  }

  private static boolean isOpenWithOtherSettings(SQLException failure) {
    return String.valueOf(failure.getMessage()).contains("different configuration");
  }
}
