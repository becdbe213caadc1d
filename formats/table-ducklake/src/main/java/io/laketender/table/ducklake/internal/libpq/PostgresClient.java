package io.laketender.table.ducklake.internal.libpq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.laketender.core.InvalidOptionException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.util.PSQLState;

/** Opens connections by one connection string. A setting is honoured or refused, never dropped. */
public final class PostgresClient {
  private static final int DEFAULT_TIMEOUT_SECONDS = 30;

  /** The keywords that the driver, or a socket factory, takes as they are. */
  private static final Map<Keyword, String> PASSED_ON =
      Map.of(
          Keyword.OPTIONS, PGProperty.OPTIONS.getName(),
          Keyword.REQUIRE_AUTH, PGProperty.REQUIRE_AUTH.getName(),
          Keyword.CHANNEL_BINDING, PGProperty.CHANNEL_BINDING.getName(),
          Keyword.GSSENCMODE, PGProperty.GSS_ENC_MODE.getName(),
          Keyword.KRBSRVNAME, PGProperty.KERBEROS_SERVER_NAME.getName(),
          Keyword.GSSLIB, PGProperty.GSS_LIB.getName(),
          Keyword.SSLNEGOTIATION, PGProperty.SSL_NEGOTIATION.getName(),
          Keyword.SSLPASSWORD, PGProperty.SSL_PASSWORD.getName(),
          Keyword.SSL_MIN_PROTOCOL_VERSION, Keyword.SSL_MIN_PROTOCOL_VERSION.toString(),
          Keyword.SSL_MAX_PROTOCOL_VERSION, Keyword.SSL_MAX_PROTOCOL_VERSION.toString());

  /** What a server must answer with true, for each value of {@code target_session_attrs}. */
  private static final Map<String, String> SUITS =
      Map.of(
          "read-write", "SELECT pg_catalog.current_setting('transaction_read_only') = 'off'",
          "read-only", "SELECT pg_catalog.current_setting('transaction_read_only') = 'on'",
          "primary", "SELECT NOT pg_catalog.pg_is_in_recovery()",
          "standby", "SELECT pg_catalog.pg_is_in_recovery()");

  private final ConnectionSettings settings;
  private final List<Server> servers;
  private final Tls tls;
  private final int timeoutSeconds;

  /** Connects to nothing yet. */
  public PostgresClient(String connectionString, Map<String, String> environment) {
    settings = new ConnectionSettings(connectionString, environment);
    servers = Server.all(settings);
    tls = new Tls(settings);
    String timeout = settings.get(Keyword.CONNECT_TIMEOUT).orElse("0").strip();
    if (!timeout.matches("-?\\d{1,6}")) {
      throw new InvalidOptionException("connect_timeout is malformed; give it in whole seconds");
    }
    int seconds = Integer.parseInt(timeout);
    timeoutSeconds = seconds > 0 ? seconds : DEFAULT_TIMEOUT_SECONDS;
  }

  /** The first server that answers and suits {@code target_session_attrs}. */
  public Connection connect() throws SQLException {
    List<Server> order = new ArrayList<>(servers);
    if (settings.is(Keyword.LOAD_BALANCE_HOSTS, "random")) {
      Collections.shuffle(order);
    }
    String wanted = settings.get(Keyword.TARGET_SESSION_ATTRS).orElse("any");
    List<SQLException> failures = new ArrayList<>();
    for (String kind :
        wanted.equals("prefer-standby") ? List.of("standby", "any") : List.of(wanted)) {
      for (Server server : order) {
        try {
          return requireKind(open(server), kind);
        } catch (SQLException e) {
          if (!isUnavailable(e)) {
            throw e;
          }
          failures.add(e);
        }
      }
    }
    throw failures.get(failures.size() - 1);
  }

  /** Where connections go, as a connection string without credentials. */
  @Override
  public String toString() {
    return "dbname=%s host=%s port=%s"
        .formatted(
            settings.database(),
            servers.stream().map(Server::address).collect(joining(",")),
            servers.stream().map(server -> String.valueOf(server.port())).collect(joining(",")));
  }

  private Connection open(Server server) throws SQLException {
    String url =
        "jdbc:postgresql://%s/%s"
            .formatted(server.authority(), URLEncoder.encode(settings.database(), UTF_8));
    List<SQLException> failures = new ArrayList<>();
    for (String mode : tls.modesFor(server)) {
      Properties driver = properties(server);
      PGProperty.SSL_MODE.set(driver, mode);
      try {
        return requireNonNull(new Driver().connect(url, driver));
      } catch (SQLException e) {
        failures.add(e);
      }
    }
    throw failures.get(0);
  }

  private Properties properties(Server server) {
    Properties driver = new Properties();
    PASSED_ON.forEach(
        (keyword, name) -> settings.get(keyword).ifPresent(value -> driver.put(name, value)));
    tls.addTo(driver);
    if (!server.address().equals(server.host()) || server.isUnixSocket()) {
      PGProperty.SOCKET_FACTORY.set(driver, ServerSockets.class.getName());
      driver.put(Keyword.HOSTADDR.toString(), server.address());
    }
    PGProperty.USER.set(driver, settings.user());
    PGProperty.PASSWORD.set(driver, password(server));
    PGProperty.APPLICATION_NAME.set(
        driver,
        settings
            .get(Keyword.APPLICATION_NAME)
            .or(() -> settings.get(Keyword.FALLBACK_APPLICATION_NAME))
            .orElse("laketender"));
    // The first bounds the socket's opening, the second the login, and the third ends its thread.
    PGProperty.CONNECT_TIMEOUT.set(driver, timeoutSeconds);
    PGProperty.LOGIN_TIMEOUT.set(driver, timeoutSeconds);
    PGProperty.SOCKET_TIMEOUT.set(driver, timeoutSeconds);
    PGProperty.TCP_KEEP_ALIVE.set(driver, true);
    PGProperty.LOG_SERVER_ERROR_DETAIL.set(driver, false);
    // Server-side statements would not survive a pooler that works by transaction.
    PGProperty.PREPARE_THRESHOLD.set(driver, 0);
    return driver;
  }

  /** The file is read for each connection, so that a long watch follows a changed password. */
  private String password(Server server) {
    Path file = settings.file(Keyword.PASSFILE, ".pgpass");
    String port = String.valueOf(server.port());
    return settings
        .get(Keyword.PASSWORD)
        .or(
            () ->
                Stream.of(server.host(), server.isUnixSocket() ? "localhost" : server.host())
                    .map(host -> List.of(host, port, settings.database(), settings.user()))
                    .flatMap(wanted -> PasswordFile.find(file, wanted).stream())
                    .findFirst())
        .orElse("");
  }

  private static Connection requireKind(Connection connection, String kind) throws SQLException {
    if (!SUITS.containsKey(kind)) {
      return connection;
    }
    try (Statement statement = connection.createStatement();
        ResultSet suits = statement.executeQuery(SUITS.get(kind))) {
      if (suits.next() && suits.getBoolean(1)) {
        return connection;
      }
      throw new SQLException(
          "the server is not " + kind + ", as target_session_attrs asks",
          PSQLState.CONNECTION_UNABLE_TO_CONNECT.getState());
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** As opposed to a refused login, after which libpq tries no other server. */
  private static boolean isUnavailable(SQLException failure) {
    return String.valueOf(failure.getSQLState()).matches("08...|57P03");
  }
}
