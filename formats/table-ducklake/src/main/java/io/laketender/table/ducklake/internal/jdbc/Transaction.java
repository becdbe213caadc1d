package io.laketender.table.ducklake.internal.jdbc;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection for the length of one transaction, which is rolled back unless it is committed. */
final class Transaction implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);

  private final Connection connection;
  private final Dialect dialect;
  private final boolean wasAutoCommit;
  private final int ownTimeoutMillis;
  private final @Nullable Answers answers;
  private Runnable restoreSettings = () -> {};
  private boolean committed;
  private boolean abortable = true;

  private Transaction(Connection connection, @Nullable Answers answers, Deadlines deadlines)
      throws SQLException {
    this.answers = answers;
    this.connection = connection;
    dialect = Dialect.of(connection);
    wasAutoCommit = connection.getAutoCommit();
    ownTimeoutMillis = dialect.isRemote() ? connection.getNetworkTimeout() : 0;
    connection.setAutoCommit(false);
    if (dialect.isRemote()) {
      connection.setNetworkTimeout(Runnable::run, (int) deadlines.silence().toMillis());
      abortOnInterruptOf(Thread.currentThread());
    }
  }

  static Transaction begin(Connector connector, Access access, Deadlines deadlines)
      throws SQLException {
    Connection connection = connector.connect(access != Access.READ);
    try {
      return new Transaction(
          connection, connector instanceof DuckDbFile file ? file.answers() : null, deadlines);
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  Sql sql(Optional<String> schema) {
    return new Sql(connection, dialect, schema, answers);
  }

  /** Ends what has been read so far, since isolation can only be set before that. */
  void restart() {
    try {
      connection.rollback();
    } catch (SQLException e) {
      throw new Sql.Failed(e);
    }
  }

  Dialect dialect() {
    return dialect;
  }

  void restoreAfterwards(Runnable settings) {
    restoreSettings = settings;
  }

  void commit() throws SQLException {
    forbidAbort();
    connection.commit();
    committed = true;
  }

  /** Never throws: a failure to close must not make a committed transaction look failed. */
  @Override
  public void close() {
    forbidAbort();
    try (connection) {
      if (!committed) {
        connection.rollback();
      }
      connection.setAutoCommit(wasAutoCommit);
      restoreSettings.run();
      if (dialect.isRemote()) {
        connection.setNetworkTimeout(Runnable::run, ownTimeoutMillis);
      }
    } catch (SQLException | RuntimeException e) {
      LOG.debug("A catalog connection did not close cleanly", e);
    }
  }

  /** A read from a socket notices no interrupt, so another thread looks out for one. */
  private void abortOnInterruptOf(Thread owner) {
    CompletableFuture.delayedExecutor(1, SECONDS, Runnable::run).execute(() -> lookAt(owner));
  }

  private synchronized void lookAt(Thread owner) {
    try {
      if (abortable && owner.isInterrupted()) {
        connection.abort(job -> new Thread(job, "laketender-abort").start());
      } else if (abortable) {
        abortOnInterruptOf(owner);
      }
    } catch (SQLException e) {
      LOG.debug("A catalog connection could not be aborted", e);
    }
  }

  private synchronized void forbidAbort() {
    abortable = false;
  }
}
