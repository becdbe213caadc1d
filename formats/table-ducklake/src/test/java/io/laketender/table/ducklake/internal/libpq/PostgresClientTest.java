package io.laketender.table.ducklake.internal.libpq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.InvalidOptionException;
import io.laketender.testsupport.ducklake.SecuredPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each of libpq's settings is honoured or refused. In the tables, {@code #} is the server's port,
 * {@code !} one where nothing listens, and {@code ~} the folder of its socket and certificates.
 */
class PostgresClientTest {
  @TempDir static Path folder;
  private static SecuredPostgres server;
  private static Socket closed;

  @BeforeAll
  static void start() throws Exception {
    server = new SecuredPostgres(folder);
    closed = new Socket();
    closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    Files.writeString(
        folder.resolve("services"),
        "[other]\ndbname=nowhere\n\n# ours\n[lake]\ndbname=template1\nsslmode=disable\n");
    Files.writeString(
        folder.resolve("passwords"), "*:*:*:other:no\n127.0.0.1:*:*:keeper:se\\:cret\n");
    Files.copy(
        folder.resolve("other.crt"),
        Files.createDirectories(folder.resolve("home/.postgresql")).resolve("root.crt"));
  }

  @AfterAll
  static void stop() throws IOException {
    closed.close();
    server.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          keepalives=1 client_encoding=LATIN1 tcp_user_timeout=1       |                                          | postgres postgres tls
          sslmode=require sslrootcert=~/server.crt                     |                                          | postgres postgres tls
          sslmode=prefer sslrootcert=~/other.crt                       |                                          | postgres postgres plain
          host=localhost sslmode=verify-full sslrootcert=~/server.crt  | PGHOSTADDR=127.0.0.1                     | postgres postgres tls
          host=localhost,127.0.0.1 port=!,#                            |                                          | postgres postgres tls
          target_session_attrs=read-write                              |                                          | postgres postgres tls
          target_session_attrs=prefer-standby                          |                                          | postgres postgres tls
          host=~ sslmode=require                                       |                                          | postgres postgres socket
          postgresql://localhost:!,127.0.0.1:#/template1?sslmode=disable |                                        | template1 postgres plain
          postgresql:///template1?host=~                               |                                          | template1 postgres socket
          user=keeper passfile=~/passwords channel_binding=require     |                                          | postgres keeper tls
          service=lake                                                 | PGSERVICEFILE=~/services                 | template1 postgres plain
          sslmode=require                                              | PGSERVICEFILE=~/services PGSERVICE=lake  | template1 postgres tls
          """)
  void connectsWhereLibpqWould(String text, String variables, String reached) throws SQLException {
    try (Connection connection = client(text, variables).connect();
        Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(
                """
                SELECT concat_ws(' ', current_database(), user,
                  CASE WHEN inet_client_addr() IS NULL THEN 'socket' WHEN ssl THEN 'tls' ELSE 'plain' END), repeat('x', 1000000)
                FROM pg_stat_ssl WHERE pid = pg_backend_pid()
                """)) {
      assertThat(result.next()).isTrue();
      assertThat(result.getString(1)).isEqualTo(reached);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sslmode=require sslrootcert=~/other.crt        |                               | SSL error
          requiressl=1 sslrootcert=~/other.crt           | PGSSLMODE=disable             | SSL error
          sslmode=require                                | HOME=~/home                   | SSL error
          sslmode=require sslrootcert=~/absent.crt       |                               | root certificate
          sslrootcert=system                             |                               | SSL error
          sslmode=verify-full sslrootcert=~/server.crt   |                               | could not be verified
          sslmode=require                                | PGSSLMINPROTOCOLVERSION=TLSv1.3 | SSL error
          sslmode=require                                | PGCHANNELBINDING=require      | hannel binding
          sslmode=require                                | PGREQUIREAUTH=scram-sha-256   | uthentication
          target_session_attrs=standby                   |                               | not standby
          user=keeper password=wrong                     | PGPASSFILE=~/passwords        | password
          """)
  void doesNotConnectWhereLibpqWouldNot(String text, String variables, String reason) {
    assertThatThrownBy(() -> client(text, variables).connect())
        .isInstanceOf(SQLException.class)
        .hasMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dbname=lake                         | PGSSLCRL=~/revoked       | PGSSLCRL sets sslcrl
          requirepeer=postgres                |                          | sets requirepeer
          sslmode=strict                      |                          | or verify-full
          sslrootcert=system sslmode=require  |                          | needs sslmode=verify-full
          service=absent                      | PGSERVICEFILE=~/services | 'absent' is not defined
          host=localhost,localhost port=1,2,3 |                          | differ in number
          port=70000                          |                          | port is malformed
          connect_timeout=soon                |                          | whole seconds
          """)
  void refusesWhatItCannotHonour(String text, String variables, String reason) {
    assertThatThrownBy(() -> client(text, variables))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void givesUpOnAServerThatNeverAnswers() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      PostgresClient client = client("connect_timeout=1 port=" + silent.getLocalPort(), null);

      assertThatThrownBy(client::connect)
          .isInstanceOf(SQLException.class)
          .hasMessageMatching(".*(timed out|failed).*");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dbname=lake host=db port=5433 user=me password='it\\'s a+b'",
        " dbname = lake  host=db port = 5433 user='me' password=it's\\ a+b ",
        "postgresql://me:it's%20a+b@db:5433/lake",
        "//db/lake?port=5433&user=me&password=it%27s%20a+b"
      })
  void readsBothFormsOfConnectionString(String text) {
    assertThat(ConnectionString.parse(text))
        .isEqualTo(
            Map.of(
                "dbname",
                "lake",
                "host",
                "db",
                "port",
                "5433",
                "user",
                "me",
                "password",
                "it's a+b"));
  }

  private static PostgresClient client(String text, String variables) {
    Map<String, String> environment = new HashMap<>();
    String usual = "HOME=~ PGHOST=127.0.0.1 PGPORT=# PGUSER=postgres PGDATABASE=postgres";
    for (String pair : (variables == null ? usual : usual + " " + variables).split(" ", -1)) {
      environment.put(pair.split("=", 2)[0], filled(pair.split("=", 2)[1]));
    }
    return new PostgresClient(filled(text), environment);
  }

  private static String filled(String text) {
    return text.replace("#", String.valueOf(server.port()))
        .replace("!", String.valueOf(closed.getLocalPort()))
        .replace("~", folder.toString());
  }
}
