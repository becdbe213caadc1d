package io.laketender.table.ducklake.internal.libpq;

import java.io.IOException;
import java.net.Socket;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Properties;
import javax.net.ssl.SSLSocket;
import org.postgresql.PGProperty;
import org.postgresql.ssl.DefaultJavaSSLFactory;
import org.postgresql.ssl.LibPQFactory;
import org.postgresql.ssl.WrappedFactory;

/** The driver's TLS sockets, kept to the versions that are asked for. The driver builds this. */
public final class TlsSockets extends WrappedFactory {
  private final String oldest;
  private final String newest;

  public TlsSockets(Properties driver) throws SQLException {
    factory =
        Tls.SYSTEM_ROOTS.equals(PGProperty.SSL_ROOT_CERT.getOrDefault(driver))
            ? new DefaultJavaSSLFactory(driver)
            : new LibPQFactory(driver);
    oldest = driver.getProperty(Keyword.SSL_MIN_PROTOCOL_VERSION.toString(), "TLSv1.2");
    newest = driver.getProperty(Keyword.SSL_MAX_PROTOCOL_VERSION.toString(), "TLSv9");
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    SSLSocket socket = (SSLSocket) super.createSocket(plain, host, port, autoClose);
    socket.setEnabledProtocols(
        Arrays.stream(socket.getEnabledProtocols())
            .filter(version -> version.compareTo(oldest) >= 0 && version.compareTo(newest) <= 0)
            .toArray(String[]::new));
    return socket;
  }
}
