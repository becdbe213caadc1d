package io.laketender.table.ducklake.internal.jdbc;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** The way to one catalog database. */
public interface Connector {
  /** The lake's name for messages and reports. It shows no credential. */
  String name();

  /** A connection for one transaction. */
  Connection connect(boolean writing) throws SQLException;

  /** The schema that holds the catalog unless another is named; empty for the connection's. */
  default Optional<String> defaultSchema() {
    return Optional.empty();
  }

  /** Does what the first connection would have to, short of touching the catalog. */
  default void prepare() {}

  /** While true, a database that is costly to open may stay open briefly between reads. */
  default void keepOpen(boolean keep) {}

  /** The catalog's file, if it is one. */
  default Optional<Path> file() {
    return Optional.empty();
  }

  /** Runs a transaction from connecting to closing; a database may need them taken in turn. */
  default <T> T inTurn(Supplier<T> transaction) {
    return transaction.get();
  }

  /** Connections that an embedder supplies. */
  record Borrowed(String name, DataSource source) implements Connector {
    @Override
    public Connection connect(boolean writing) throws SQLException {
      return source.getConnection();
    }
  }
}
