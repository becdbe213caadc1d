package io.laketender.table.ducklake.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.laketender.core.InvalidOptionException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads libpq's two forms of connection string. No message repeats the text. */
final class ConnectionString {
  private static final Pattern PAIR =
      Pattern.compile(
          "\\s*(\\w+)\\s*=\\s*(?:'((?:\\\\.|[^'\\\\])*+)'|((?:\\\\.|[^\\s'\\\\])*+))\\s*");

  private static final Pattern URI =
      Pattern.compile(
          "(?:postgres(?:ql)?:)?//(?:(?<user>[^:@/]*)(?::(?<password>[^@/]*))?@)?"
              + "(?:\\[(?<hostaddr>[^]]+)]|(?<host>[^:@/?]*))(?::(?<port>\\d+))?"
              + "(?:/(?<dbname>[^?@]*))?(?:\\?(?<query>.*))?");

  private static final Map<String, String> VARIABLES =
      Map.of(
          "host",
          "PGHOST",
          "port",
          "PGPORT",
          "dbname",
          "PGDATABASE",
          "user",
          "PGUSER",
          "password",
          "PGPASSWORD",
          "options",
          "PGOPTIONS",
          "sslmode",
          "PGSSLMODE",
          "sslcert",
          "PGSSLCERT",
          "sslkey",
          "PGSSLKEY",
          "sslrootcert",
          "PGSSLROOTCERT");

  private ConnectionString() {}

  /** The value of each keyword, with the environment's where the text has none. */
  static Map<String, String> parse(String text, Map<String, String> environment) {
    Matcher uri = URI.matcher(text.strip());
    Map<String, String> keywords = uri.matches() ? fromUri(uri) : fromPairs(text.strip());
    keywords.values().removeIf(String::isEmpty);
    VARIABLES.forEach(
        (keyword, variable) -> {
          String value = environment.get(variable);
          if (value != null && !value.isEmpty()) {
            keywords.putIfAbsent(keyword, value);
          }
        });
    return keywords;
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
    Map<String, String> keywords = new HashMap<>();
    for (String part : List.of("user", "password", "host", "hostaddr", "port", "dbname")) {
      keywords.put(part, decode(requireNonNullElse(uri.group(part), "")));
    }
    if (uri.group("query") != null) {
      for (String parameter : uri.group("query").split("&", -1)) {
        String[] pair = parameter.split("=", 2);
        if (pair.length < 2) {
          throw malformed();
        }
        keywords.put(pair[0], decode(pair[1]));
      }
    }
    return keywords;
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
