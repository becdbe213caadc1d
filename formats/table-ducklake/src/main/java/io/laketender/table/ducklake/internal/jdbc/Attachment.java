package io.laketender.table.ducklake.internal.jdbc;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A DuckDB file, attached to an in-memory DuckDB. Starting one takes far longer than a transaction,
 * so one is kept for the next attachment; it then holds no file and runs no thread.
 */
final class Attachment implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Attachment.class);
  private static final String NAME = "laketender_catalog";
  private static final BlockingQueue<DuckDBConnection> SPARE = new ArrayBlockingQueue<>(1);

  private final DuckDBConnection host;
  private final Answers answers = new Answers();

  private Attachment(DuckDBConnection host) {
    this.host = host;
  }

  static Attachment of(Path file, boolean writing) throws SQLException {
    DuckDBConnection spare = takeSpare();
    Attachment attachment = new Attachment(spare == null ? start() : spare);
    try {
      // No storage version is asked for: a newer one would lock older DuckDB releases out.
      execute(
          attachment.host,
          "ATTACH '%s' AS %s (%s)"
              .formatted(
                  file.toString().replace("'", "''"), NAME, writing ? "READ_WRITE" : "READ_ONLY"));
      return attachment;
    } catch (SQLException e) {
      attachment.close();
      throw e;
    }
  }

  /** Starts the DuckDB for the first attachment. A failure is left for that one to meet. */
  static void prepare() {
    synchronized (SPARE) {
      try {
        if (SPARE.isEmpty()) {
          new Attachment(start()).close();
        }
      } catch (SQLException e) {
        LOG.debug("A DuckDB did not start ahead of its use", e);
      }
    }
  }

  private static @Nullable DuckDBConnection takeSpare() {
    // Waits for one that is being prepared.
    synchronized (SPARE) {
      return SPARE.poll();
    }
  }

  Answers answers() {
    return answers;
  }

  /** A connection whose default database is the file. */
  Connection connect() throws SQLException {
    Connection connection = host.duplicate();
    try {
      execute(connection, "USE " + NAME);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Releases the file. Never throws: what was committed is in its log by now. */
  @Override
  public void close() {
    try {
      if (!detach() || !SPARE.offer(host)) {
        host.close();
      }
    } catch (SQLException e) {
      LOG.debug("A DuckDB did not close cleanly", e);
    }
  }

  private boolean detach() {
    try {
      execute(host, "DETACH DATABASE IF EXISTS " + NAME);
      return true;
    } catch (SQLException e) {
      LOG.debug("A catalog file did not detach cleanly", e);
      return false;
    }
  }

  private static DuckDBConnection start() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("threads", "1");
    DuckDBConnection host = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    for (Map.Entry<String, String> setting : SessionSettings.DUCKDB_VALUES.entrySet()) {
      execute(host, "SET GLOBAL %s = '%s'".formatted(setting.getKey(), setting.getValue()));
    }
    return host;
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
