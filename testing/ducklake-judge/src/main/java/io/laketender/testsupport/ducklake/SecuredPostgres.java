package io.laketender.testsupport.ducklake;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;

/**
 * A PostgreSQL on loopback and on a Unix socket in {@code folder}, with TLS 1.2 under the name
 * {@link #HOST}. The role {@code postgres} is trusted, and {@code keeper} needs {@link #PASSWORD}.
 * {@code server.crt} in the folder is its certificate, and {@code other.crt} a stranger's.
 */
public final class SecuredPostgres implements AutoCloseable {
  public static final String HOST = "localhost";
  public static final String PASSWORD = "se:cret";

  private static final String STORE_PASSWORD = "changeit";

  private final EmbeddedPostgres server;

  public SecuredPostgres(Path folder)
      throws IOException, InterruptedException, GeneralSecurityException {
    certify(folder, "server");
    certify(folder, "other");
    Path rules =
        Files.writeString(
            folder.resolve("hba.conf"),
            "local all all trust\nhost all keeper all scram-sha-256\nhost all all all trust\n");
    server =
        EmbeddedPostgres.builder()
            .setServerConfig("listen_addresses", "127.0.0.1")
            .setServerConfig("unix_socket_directories", folder.toString())
            .setServerConfig("hba_file", rules.toString())
            .setServerConfig("ssl", "on")
            .setServerConfig("ssl_max_protocol_version", "TLSv1.2")
            .setServerConfig("ssl_cert_file", folder.resolve("server.crt").toString())
            .setServerConfig("ssl_key_file", folder.resolve("server.key").toString())
            .setLocaleConfig("locale", "C")
            .setPGStartupWait(Duration.ofMinutes(2))
            .start();
    try (Database admin =
        Database.open("jdbc:postgresql://127.0.0.1:%d/postgres?user=postgres".formatted(port()))) {
      admin.execute("CREATE ROLE keeper LOGIN PASSWORD " + Database.literal(PASSWORD));
    }
  }

  public int port() {
    return server.getPort();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private static void certify(Path folder, String name)
      throws IOException, InterruptedException, GeneralSecurityException {
    Path file = folder.resolve(name + ".p12");
    new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-genkeypair",
            "-keyalg",
            "EC",
            "-alias",
            name,
            "-dname",
            "CN=" + HOST + ",O=" + name,
            "-storepass",
            STORE_PASSWORD,
            "-keystore",
            file.toString())
        .start()
        .waitFor();
    KeyStore store = KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
    write(folder.resolve(name + ".crt"), "CERTIFICATE", store.getCertificate(name).getEncoded());
    write(
        folder.resolve(name + ".key"),
        "PRIVATE KEY",
        store.getKey(name, STORE_PASSWORD.toCharArray()).getEncoded());
  }

  private static void write(Path file, String kind, byte[] encoded) throws IOException {
    Files.writeString(
        file,
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(kind, Base64.getMimeEncoder().encodeToString(encoded)));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
  }
}
