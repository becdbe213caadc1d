package io.laketender.testsupport.ducklake;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A private copy of a lake. It holds no connection, so the catalog is free for the product. */
public final class TestLake implements AutoCloseable {
  private static final String DUCKDB_FILE = "catalog.ducklake";

  private final CatalogKind kind;
  private final Path root;
  private final String target;
  private final String jdbcUrl;
  private final Runnable disposal;

  private TestLake(CatalogKind kind, Path root, String target, String jdbcUrl, Runnable disposal) {
    this.kind = kind;
    this.root = root.toAbsolutePath();
    this.target = target;
    this.jdbcUrl = jdbcUrl;
    this.disposal = disposal;
  }

  /** The lake whose catalog is {@code catalog.ducklake} in {@code root}. */
  public static TestLake onDuckDb(Path root) {
    Path file = root.toAbsolutePath().resolve(DUCKDB_FILE);
    return new TestLake(
        CatalogKind.DUCKDB, root, "ducklake:" + file, "jdbc:duckdb:" + file, () -> {});
  }

  static TestLake onSqlite(Path root, String dump) {
    Path file = root.toAbsolutePath().resolve("catalog.sqlite");
    return new TestLake(
            CatalogKind.SQLITE, root, "ducklake:sqlite:" + file, "jdbc:sqlite:" + file, () -> {})
        .restore(dump);
  }

  static TestLake onPostgres(Path root, String dump) {
    return onPostgres(root).restore(dump);
  }

  /** An empty database, for the extension to create a lake in. */
  public static TestLake onPostgres(Path root) {
    String database = PostgresServer.createDatabase();
    return new TestLake(
        CatalogKind.POSTGRES,
        root,
        "ducklake:postgres:" + PostgresServer.connectionString(database),
        PostgresServer.jdbcUrl(database),
        () -> PostgresServer.dropDatabase(database));
  }

  public CatalogKind kind() {
    return kind;
  }

  /** The folder that holds {@code data}, {@code external} and a catalog file. */
  public Path root() {
    return root;
  }

  public Path dataPath() {
    return root.resolve("data");
  }

  /** The lake as typed after ATTACH. */
  public String target() {
    return target;
  }

  public String jdbcUrl() {
    return jdbcUrl;
  }

  /** A new connection to the catalog, which the caller closes. */
  public Connection connect() {
    return Database.connect(jdbcUrl);
  }

  /** Runs statements on the catalog. */
  public void execute(String sql) {
    try (Database catalog = new Database(connect())) {
      catalog.execute(sql);
    }
  }

  /** Queries the catalog, giving each value as the driver's text. */
  public List<List<@Nullable String>> query(String sql) {
    try (Database catalog = new Database(connect())) {
      List<List<@Nullable String>> rows = new ArrayList<>();
      for (Row row : catalog.query(sql)) {
        List<@Nullable String> values = new ArrayList<>();
        row.values().keySet().forEach(column -> values.add(row.optionalText(column)));
        rows.add(values);
      }
      return rows;
    }
  }

  /** The files in {@code data} and {@code external}, relative to the root and sorted. */
  public List<String> files() {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths
          .filter(Files::isRegularFile)
          .filter(path -> !root.equals(path.getParent()) && !path.toString().endsWith(".claim"))
          .map(path -> root.relativize(path).toString())
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    disposal.run();
  }

  /** Prefixes the root as text, so that odd spellings such as {@code ./data} survive. */
  void anchorPaths() {
    String prefix = Database.literal(root + "/");
    StringBuilder sql = new StringBuilder("BEGIN;");
    sql.append(
        "UPDATE ducklake_metadata SET value = %s || value WHERE key = 'data_path';"
            .formatted(prefix));
    for (String table : List.of("data_file", "delete_file", "files_scheduled_for_deletion")) {
      sql.append(
          "UPDATE ducklake_%s SET path = %s || path WHERE NOT path_is_relative;"
              .formatted(table, prefix));
    }
    execute(sql.append("COMMIT").toString());
  }

  private TestLake restore(String dump) {
    try {
      Files.delete(root.resolve(DUCKDB_FILE));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    execute("BEGIN;\n" + dump + "\nCOMMIT");
    return this;
  }
}
