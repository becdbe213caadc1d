package io.laketender.testsupport.ducklake;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** One real PostgreSQL on loopback for the whole test run; it stops with the JVM. */
final class PostgresServer {
  private static final EmbeddedPostgres SERVER = start();
  private static final AtomicInteger DATABASES = new AtomicInteger();

  private PostgresServer() {}

  static String createDatabase() {
    String name = "lake" + DATABASES.incrementAndGet();
    administer("CREATE DATABASE " + name);
    return name;
  }

  static void dropDatabase(String name) {
    administer("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)");
  }

  static String jdbcUrl(String database) {
    return "jdbc:postgresql://127.0.0.1:%d/%s?user=postgres".formatted(SERVER.getPort(), database);
  }

  static String connectionString(String database) {
    return "dbname=%s host=127.0.0.1 port=%d user=postgres".formatted(database, SERVER.getPort());
  }

  private static void administer(String sql) {
    try (Database server = Database.open(jdbcUrl("postgres"))) {
      server.execute(sql);
    }
  }

  private static EmbeddedPostgres start() {
    try {
      return EmbeddedPostgres.builder()
          .setServerConfig("listen_addresses", "127.0.0.1")
          .setServerConfig("fsync", "off")
          .setLocaleConfig("locale", "C")
          .setPGStartupWait(Duration.ofMinutes(2))
          .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
