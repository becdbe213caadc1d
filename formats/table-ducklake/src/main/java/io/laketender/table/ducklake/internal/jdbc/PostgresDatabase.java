package io.laketender.table.ducklake.internal.jdbc;

import io.laketender.table.ducklake.internal.libpq.PostgresClient;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** A catalog on a PostgreSQL server. */
record PostgresDatabase(PostgresClient client) implements Connector {
  @Override
  public String name() {
    return CatalogAddress.PREFIX + "postgres:" + client;
  }

  @Override
  public Connection connect(boolean writing) throws SQLException {
    return client.connect();
  }

  /** Where DuckDB looks, whatever the search path is. */
  @Override
  public Optional<String> defaultSchema() {
    return Optional.of("public");
  }
}
