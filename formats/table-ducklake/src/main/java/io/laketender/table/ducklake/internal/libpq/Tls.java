package io.laketender.table.ducklake.internal.libpq;

import io.laketender.core.InvalidOptionException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.postgresql.PGProperty;

/** libpq's rules for TLS, in the driver's terms. */
final class Tls {
  static final String SYSTEM_ROOTS = "system";

  private static final String DISABLE = "disable";
  private static final String VERIFY_CA = "verify-ca";
  private static final String VERIFY_FULL = "verify-full";

  private final ConnectionSettings settings;
  private final Path roots;
  private final String mode;

  Tls(ConnectionSettings settings) {
    this.settings = settings;
    roots = settings.file(Keyword.SSLROOTCERT, ".postgresql/root.crt");
    boolean system = settings.is(Keyword.SSLROOTCERT, SYSTEM_ROOTS);
    String unverified = settings.is(Keyword.REQUIRESSL, "1") ? "require" : "prefer";
    mode = settings.get(Keyword.SSLMODE).orElse(system ? VERIFY_FULL : unverified);
    if (system && (!mode.equals(VERIFY_FULL) || settings.get(Keyword.SSLCERT).isPresent())) {
      throw new InvalidOptionException(
          "sslrootcert=system needs sslmode=verify-full and takes no sslcert; change those, or name"
              + " the root certificate's file");
    }
    Path revoked = settings.inHome(".postgresql/root.crl");
    if (!mode.equals(DISABLE) && !system && hasRoots() && Files.exists(revoked)) {
      throw new InvalidOptionException(
          revoked + " lists revoked certificates, which is not supported; run with another HOME");
    }
  }

  /**
   * The driver's modes to try in turn. Where there is a root certificate libpq checks it in every
   * mode, and the driver only in those that say so.
   */
  List<String> modesFor(Server server) {
    if (server.isUnixSocket()) {
      return List.of(DISABLE);
    }
    if (!hasRoots()) {
      return List.of(mode);
    }
    return switch (mode) {
      case "allow" -> List.of(DISABLE, VERIFY_CA);
      case "prefer" -> List.of(VERIFY_CA, DISABLE);
      case "require" -> List.of(VERIFY_CA);
      default -> List.of(mode);
    };
  }

  void addTo(Properties driver) {
    // The driver explains a bad certificate or key only for a factory of its own.
    if (settings.is(Keyword.SSLROOTCERT, SYSTEM_ROOTS)
        || settings.get(Keyword.SSL_MIN_PROTOCOL_VERSION).isPresent()
        || settings.get(Keyword.SSL_MAX_PROTOCOL_VERSION).isPresent()) {
      PGProperty.SSL_FACTORY.set(driver, TlsSockets.class.getName());
    }
    PGProperty.SSL_ROOT_CERT.set(driver, roots.toString());
    if (settings.is(Keyword.SSLCERTMODE, DISABLE)) {
      PGProperty.SSL_CERT.set(driver, "");
      PGProperty.SSL_KEY.set(driver, "");
    } else {
      addFile(driver, PGProperty.SSL_CERT, Keyword.SSLCERT, ".postgresql/postgresql.crt");
      addFile(driver, PGProperty.SSL_KEY, Keyword.SSLKEY, ".postgresql/postgresql.key");
    }
  }

  /** A named file counts even if it is missing, so that a slip in its name is an error. */
  private boolean hasRoots() {
    return settings.get(Keyword.SSLROOTCERT).isPresent() || Files.exists(roots);
  }

  private void addFile(Properties driver, PGProperty property, Keyword keyword, String usual) {
    Path file = settings.file(keyword, usual);
    if (settings.get(keyword).isPresent() || Files.exists(file)) {
      property.set(driver, file.toString());
    }
  }
}
