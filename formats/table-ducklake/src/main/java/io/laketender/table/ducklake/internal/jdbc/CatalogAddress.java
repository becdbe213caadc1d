package io.laketender.table.ducklake.internal.jdbc;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.table.ducklake.internal.libpq.PostgresClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a target as it is typed after DuckDB's {@code ATTACH}. */
public final class CatalogAddress {
  public static final String PREFIX = "ducklake:";

  /** Two letters at least, so that a drive letter is no kind. */
  private static final Pattern KIND =
      Pattern.compile("([A-Za-z][A-Za-z0-9_]+):(.*)", Pattern.DOTALL);

  private CatalogAddress() {}

  public static boolean isLake(String target) {
    return target.strip().regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  /** Connects to nothing yet. {@code environment} gives PostgreSQL's usual variables. */
  public static Connector connector(String target, Map<String, String> environment) {
    String address = target.strip().substring(PREFIX.length());
    Matcher typed = KIND.matcher(address);
    if (!typed.matches() || typed.group(1).equalsIgnoreCase("file")) {
      return address.matches("(?i).*\\.sqlite3?")
          ? new SqliteFile(file(address))
          : new DuckDbFile(file(address));
    }
    String kind = typed.group(1).toLowerCase(Locale.ROOT);
    String rest = typed.group(2);
    return switch (kind) {
      case "duckdb" -> new DuckDbFile(file(rest));
      case "sqlite" -> new SqliteFile(file(rest));
      case "postgres", "postgresql" -> new PostgresDatabase(new PostgresClient(rest, environment));
      default -> throw Dialect.unsupported(kind.equals("mysql") ? "MySQL" : "'" + kind + ":'");
    };
  }

  /** A path as DuckDB takes it, which may start with {@code ~} or {@code file:}. */
  public static Path localPath(String text) {
    return Location.localPath(text.replaceFirst("(?i)^file:(//(localhost)?)?(?=/)", ""));
  }

  private static Path file(String text) {
    if (text.contains("=") && !Files.exists(Path.of(text))) {
      // Not echoed: it looks like a connection string, which may hold a password.
      throw new InvalidOptionException(
          "the catalog is no file; write a PostgreSQL catalog as ducklake:postgres:dbname=lake");
    }
    if (text.isBlank()) {
      throw new InvalidOptionException(
          "the target names no catalog; write it as ducklake:lake.ducklake");
    }
    Path file = localPath(text);
    if (!Files.isRegularFile(file)) {
      throw new LaketenderException(
          file.toAbsolutePath()
              + ": there is no such catalog file; give the path that DuckDB attaches");
    }
    return file.toAbsolutePath();
  }
}
