package io.laketender.table.ducklake.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection for the length of one transaction, which is rolled back unless it is committed. */
final class Transaction implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);

  private final Connection connection;
  private final Dialect dialect;
  private final boolean wasAutoCommit;
  private boolean committed;

  private Transaction(Connection connection) throws SQLException {
    this.connection = connection;
    dialect = Dialect.of(connection);
    wasAutoCommit = connection.getAutoCommit();
    connection.setAutoCommit(false);
  }

  static Transaction begin(Connector connector, boolean writing) throws SQLException {
    Connection connection = connector.connect(writing);
    try {
      return new Transaction(connection);
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  Connection connection() {
    return connection;
  }

  Dialect dialect() {
    return dialect;
  }

  void commit() throws SQLException {
    connection.commit();
    committed = true;
  }

  /** Never throws: a failure to close must not make a committed transaction look failed. */
  @Override
  public void close() {
    try (connection) {
      if (!committed) {
        connection.rollback();
      }
      connection.setAutoCommit(wasAutoCommit);
    } catch (SQLException | RuntimeException e) {
      LOG.debug("A catalog connection did not close cleanly", e);
    }
  }
}
