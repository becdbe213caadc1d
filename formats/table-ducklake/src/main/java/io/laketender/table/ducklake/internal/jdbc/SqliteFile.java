package io.laketender.table.ducklake.internal.jdbc;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** A catalog in an SQLite file. */
record SqliteFile(Path path) implements Connector {
  private static final int BUSY_TIMEOUT_MILLIS = 2_000;

  @Override
  public String name() {
    return CatalogAddress.PREFIX + "sqlite:" + path;
  }

  @Override
  public Optional<Path> file() {
    return Optional.of(path);
  }

  @Override
  public Connection connect(boolean writing) throws SQLException {
    // Not read-only even for reading: that could not roll back a crashed writer's journal.
    SQLiteConfig settings = new SQLiteConfig();
    settings.resetOpenMode(SQLiteOpenMode.CREATE);
    settings.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    return settings.createConnection("jdbc:sqlite:" + path.toUri());
  }
}
