package com.example.commits;

import io.laketender.core.storage.CommitStore;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * Claims Lance versions in a table of PostgreSQL, whose primary key decides every race. Give the
 * data source timeouts, and leave its connections in auto-commit.
 */
public final class PostgresCommitStore implements CommitStore {
  public static final String SCHEMA =
      """
      CREATE TABLE IF NOT EXISTS public.lance_commits (
        dataset text, version bigint, manifest text NOT NULL, size bigint NOT NULL,
        PRIMARY KEY (dataset, version))
      """;

  private static final String SELECT =
      "SELECT version, manifest, size FROM public.lance_commits WHERE dataset = ?";

  private final DataSource database;

  public PostgresCommitStore(DataSource database) {
    this.database = database;
  }

  @Override
  public Optional<Entry> latest(Location table) {
    return run(table, SELECT + " ORDER BY version DESC LIMIT 1", table.toString()).stream()
        .findFirst();
  }

  @Override
  public List<Entry> list(Location table, long firstVersion) {
    return run(
        table, SELECT + " AND version >= ? ORDER BY version", table.toString(), firstVersion);
  }

  @Override
  public boolean putIfAbsent(Location table, Entry entry) {
    String insert =
        "INSERT INTO public.lance_commits VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING"
            + " version, manifest, size";
    return !run(
            table,
            insert,
            table.toString(),
            entry.version(),
            entry.manifest().toString(),
            entry.size())
        .isEmpty();
  }

  @Override
  public void replace(Location table, Entry entry) {
    String update =
        "UPDATE public.lance_commits SET manifest = ?, size = ? WHERE dataset = ? AND version = ?";
    run(
        table,
        update,
        entry.manifest().toString(),
        entry.size(),
        table.toString(),
        entry.version());
  }

  @Override
  public void remove(Location table, long version) {
    run(
        table,
        "DELETE FROM public.lance_commits WHERE dataset = ? AND version = ?",
        table.toString(),
        version);
  }

  /** Runs one statement, and returns the entries that it yields. */
  private List<Entry> run(Location table, String sql, Object... values) {
    try (Connection connection = database.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int index = 0; index < values.length; index++) {
        statement.setObject(index + 1, values[index]);
      }
      List<Entry> entries = new ArrayList<>();
      if (statement.execute()) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          entries.add(
              new Entry(rows.getLong(1), Location.parse(rows.getString(2)), rows.getLong(3)));
        }
      }
      return entries;
    } catch (SQLException e) {
      // Only a refused login or statement is sure to have changed nothing, and to fail again.
      boolean refused = String.valueOf(e.getSQLState()).matches("(28|3D|42).*");
      throw new StorageException(
          refused ? StorageException.Kind.PERMANENT : StorageException.Kind.TRANSIENT,
          table,
          "PostgreSQL failed with state "
              + e.getSQLState()
              + "; check the database and lance_commits",
          e);
    }
  }
}
