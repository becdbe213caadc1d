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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A catalog in a DuckDB file, which is locked only while planning or for one transaction. */
record DuckDbFile(Path path) implements Connector {
  private static final Logger LOG = LoggerFactory.getLogger(DuckDbFile.class);
  private static final Map<Path, Use> USES = new ConcurrentHashMap<>();

  /** One process cannot have a file open for reading and for writing at once, so it takes turns. */
  private static final class Use {
    final Lock turn = new ReentrantLock(true);
    boolean keepOpen;

    /** Keeps DuckDB's instance alive, which takes far longer to start than a read takes. */
    @Nullable Connection idle;

    void closeIdle() {
      try (Connection unused = idle) {
        idle = null;
      } catch (SQLException e) {
        LOG.debug("An idle catalog connection did not close cleanly", e);
      }
    }
  }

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
    Lock turn = use().turn;
    turn.lock();
    try {
      return transaction.get();
    } finally {
      turn.unlock();
    }
  }

  @Override
  public void keepOpen(boolean keep) {
    Use use = use();
    use.turn.lock();
    try {
      use.keepOpen = keep;
      use.closeIdle();
    } finally {
      use.turn.unlock();
    }
  }

  @Override
  public Connection connect(boolean writing) throws SQLException {
    Use use = use();
    if (writing) {
      use.closeIdle();
    } else if (use.keepOpen && use.idle == null) {
      use.idle = openOrExplain(false);
    }
    return openOrExplain(writing);
  }

  private Use use() {
    return USES.computeIfAbsent(path.normalize(), file -> new Use());
  }

  private Connection openOrExplain(boolean writing) throws SQLException {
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
                + " DuckLakeTableFormat.over",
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
