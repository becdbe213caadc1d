package io.laketender.table.ducklake.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.laketender.core.InvalidOptionException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;

/** A catalog on a PostgreSQL server. */
final class PostgresDatabase implements Connector {
  /** The keywords of libpq that the driver has too, with its names for them. */
  private static final Map<String, String> DRIVER_PROPERTIES =
      Map.ofEntries(
          Map.entry("user", "user"),
          Map.entry("password", "password"),
          Map.entry("options", "options"),
          Map.entry("sslmode", "sslmode"),
          Map.entry("sslcert", "sslcert"),
          Map.entry("sslkey", "sslkey"),
          Map.entry("sslpassword", "sslpassword"),
          Map.entry("sslrootcert", "sslrootcert"),
          Map.entry("gssencmode", "gssEncMode"),
          Map.entry("channel_binding", "channelBinding"),
          Map.entry("connect_timeout", "connectTimeout"),
          Map.entry("application_name", "ApplicationName"));

  private static final Set<String> ADDRESS = Set.of("host", "hostaddr", "port", "dbname");

  private final Properties properties = new Properties();
  private final String name;
  private final String url;

  PostgresDatabase(Map<String, String> keywords) {
    properties.setProperty("user", System.getProperty("user.name"));
    properties.setProperty("ApplicationName", "laketender");
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("logServerErrorDetail", "false");
    // Server-side statements would not survive a pooler that works by transaction.
    properties.setProperty("prepareThreshold", "0");
    keywords.forEach(this::set);

    String host = keywords.getOrDefault("hostaddr", keywords.getOrDefault("host", "localhost"));
    String port = keywords.getOrDefault("port", "5432");
    String database = keywords.getOrDefault("dbname", properties.getProperty("user"));
    if (!host.matches("[\\w.:-]+") || !port.matches("\\d{1,5}")) {
      throw new InvalidOptionException(
          "a PostgreSQL catalog needs one TCP host and port, such as host=localhost port=5432");
    }
    name =
        "%spostgres:dbname=%s host=%s port=%s"
            .formatted(CatalogAddress.PREFIX, database, host, port);
    url =
        "jdbc:postgresql://%s:%s/%s"
            .formatted(
                host.contains(":") ? "[" + host + "]" : host,
                port,
                URLEncoder.encode(database, UTF_8));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Connection connect(boolean writing) throws SQLException {
    return new org.postgresql.Driver().connect(url, properties);
  }

  private void set(String keyword, String value) {
    String property = DRIVER_PROPERTIES.get(keyword);
    if (property != null) {
      properties.setProperty(property, value);
    } else if (!ADDRESS.contains(keyword)) {
      // Not named: it may be the tail of a password that lacks its quotes.
      throw new InvalidOptionException(
          "the PostgreSQL connection string has a keyword that is not supported; use only "
              + Stream.concat(ADDRESS.stream(), DRIVER_PROPERTIES.keySet().stream())
                  .sorted()
                  .collect(joining(", ")));
    }
  }
}
