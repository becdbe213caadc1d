package io.laketender.table.ducklake.internal.libpq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.laketender.core.InvalidOptionException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads libpq's two forms of connection string. No message repeats the text. */
final class ConnectionString {
  private static final Pattern PAIR =
      Pattern.compile(
          "\\s*(\\w+)\\s*=\\s*(?:'((?:\\\\.|[^'\\\\])*+)'|((?!')(?:\\\\.|[^\\s\\\\])*+))\\s*");

  private static final Pattern URI =
      Pattern.compile(
          "(?:postgres(?:ql)?:)?//(?:(?<user>[^:@/]*)(?::(?<password>[^@/]*))?@)?"
              + "(?<servers>[^@/?]*)(?:/(?<dbname>[^?@]*))?(?:\\?(?<query>.*))?");

  private static final Pattern SERVER = Pattern.compile("(?:\\[([^]]+)]|([^:]*))(?::(\\d*))?");

  private ConnectionString() {}

  /** The value of each keyword that the text has. */
  static Map<String, String> parse(String text) {
    Matcher uri = URI.matcher(text.strip());
    return uri.matches() ? fromUri(uri) : fromPairs(text.strip());
  }

  private static Map<String, String> fromPairs(String text) {
    Map<String, String> keywords = new HashMap<>();
    Matcher pair = PAIR.matcher(text);
    for (int at = 0; at < text.length(); at = pair.end()) {
      if (!pair.region(at, text.length()).lookingAt()) {
        throw malformed();
      }
      String value = pair.group(2) != null ? pair.group(2) : pair.group(3);
      keywords.put(pair.group(1), value.replaceAll("\\\\(.)", "$1"));
    }
    return keywords;
  }

  private static Map<String, String> fromUri(Matcher uri) {
    Map<String, String> keywords = servers(uri.group("servers"));
    for (String part : List.of("user", "password", "dbname")) {
      keywords.put(part, decode(requireNonNullElse(uri.group(part), "")));
    }
    keywords.values().removeIf(String::isEmpty);
    for (String parameter : requireNonNullElse(uri.group("query"), "").split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      if (parameter.equals("ssl=true")) {
        keywords.put("sslmode", "require");
      } else if (pair.length == 2) {
        keywords.put(decode(pair[0]), decode(pair[1]));
      } else if (!parameter.isEmpty()) {
        throw malformed();
      }
    }
    return keywords;
  }

  /** Turns {@code a:1,b:2} into a list of hosts and one of ports. */
  private static Map<String, String> servers(String text) {
    List<String> hosts = new ArrayList<>();
    List<String> ports = new ArrayList<>();
    for (String part : text.split(",", -1)) {
      Matcher server = SERVER.matcher(part);
      if (!server.matches()) {
        throw malformed();
      }
      hosts.add(decode(server.group(1) != null ? server.group(1) : server.group(2)));
      ports.add(requireNonNullElse(server.group(3), ""));
    }
    return new HashMap<>(Map.of("host", String.join(",", hosts), "port", String.join(",", ports)));
  }

  @SuppressWarnings("UnusedException") // The cause quotes the text, which may be a password.
  private static String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  private static InvalidOptionException malformed() {
    return new InvalidOptionException(
        "the PostgreSQL connection string is malformed; write it as dbname=lake host=localhost"
            + " password='a b', or as postgresql://user@localhost/lake");
  }
}
