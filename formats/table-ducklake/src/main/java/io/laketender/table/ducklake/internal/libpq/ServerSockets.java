package io.laketender.table.ducklake.internal.libpq;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import javax.net.SocketFactory;
import org.postgresql.PGProperty;

/**
 * Connects to a server's address, while the driver goes on knowing it by its host name. The driver
 * builds this, and asks only for a socket without naming a place.
 */
public final class ServerSockets extends SocketFactory {
  private final String address;
  private final int port;
  private final Duration timeout;

  public ServerSockets(Properties driver) throws SQLException {
    address = driver.getProperty(Keyword.HOSTADDR.toString());
    port = PGProperty.PG_PORT.getInt(driver);
    timeout = Duration.ofSeconds(PGProperty.CONNECT_TIMEOUT.getInt(driver));
  }

  @Override
  public Socket createSocket() throws IOException {
    if (address.startsWith("/")) {
      return new UnixSocket(Path.of(address, ".s.PGSQL." + port));
    }
    Socket socket = new Socket();
    try {
      socket.connect(new InetSocketAddress(address, port), (int) timeout.toMillis());
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  @Override
  public Socket createSocket(String host, int remotePort) throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(InetAddress host, int remotePort) throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(String host, int remotePort, InetAddress local, int localPort)
      throws IOException {
    return createSocket();
  }

  @Override
  public Socket createSocket(InetAddress host, int remotePort, InetAddress local, int localPort)
      throws IOException {
    return createSocket();
  }
}
