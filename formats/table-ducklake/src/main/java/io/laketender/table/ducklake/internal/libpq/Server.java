package io.laketender.table.ducklake.internal.libpq;

import io.laketender.core.InvalidOptionException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One of the servers that a connection may go to.
 *
 * @param host the name that its certificate and the password file know it by
 * @param address where to connect: a name, an IP address, or the folder of a Unix socket
 */
record Server(String host, String address, int port) {
  private static final String DEFAULT_HOST = "localhost";

  static List<Server> all(ConnectionSettings settings) {
    List<String> hosts = settings.list(Keyword.HOST);
    List<String> addresses = settings.list(Keyword.HOSTADDR);
    List<String> ports = settings.list(Keyword.PORT);
    int count = Math.max(1, Math.max(hosts.size(), addresses.size()));
    if (!List.of(0, count).containsAll(List.of(hosts.size(), addresses.size()))
        || (ports.size() > 1 && ports.size() != count)) {
      throw new InvalidOptionException(
          "the PostgreSQL hosts, hostaddrs and ports differ in number; give one for each server");
    }
    return IntStream.range(0, count)
        .mapToObj(
            index -> {
              String address = at(addresses, index, at(hosts, index, DEFAULT_HOST));
              return of(
                  at(hosts, index, address),
                  address,
                  at(ports, ports.size() > 1 ? index : 0, "5432"));
            })
        .toList();
  }

  boolean isUnixSocket() {
    return address.startsWith("/");
  }

  /** The host as a JDBC URL spells it. */
  String authority() {
    String name = host.startsWith("/") ? DEFAULT_HOST : host;
    return (name.contains(":") ? "[" + name + "]" : name) + ":" + port;
  }

  private static Server of(String host, String address, String port) {
    String form = "/.*|[\\w.:-]+";
    if (!host.matches(form)
        || !address.matches(form)
        || !port.matches("[1-9]\\d{0,4}")
        || Integer.parseInt(port) > Character.MAX_VALUE) {
      throw new InvalidOptionException(
          "a PostgreSQL host or port is malformed; write them as host=localhost port=5432, or give"
              + " the folder of the server's socket as host");
    }
    return new Server(host, address, Integer.parseInt(port));
  }

  private static String at(List<String> values, int index, String otherwise) {
    return values.isEmpty() || values.get(index).isBlank() ? otherwise : values.get(index).strip();
  }
}
