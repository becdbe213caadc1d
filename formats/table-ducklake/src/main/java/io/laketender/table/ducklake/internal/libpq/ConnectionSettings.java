package io.laketender.table.ducklake.internal.libpq;

import io.laketender.core.InvalidOptionException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The settings of a connection: the string's, else its service's, else the environment's. */
final class ConnectionSettings {
  /** An empty value asks for the default of these. Any other keyword it leaves unset. */
  private static final Set<Keyword> MAY_BE_EMPTY =
      Set.of(
          Keyword.HOST,
          Keyword.HOSTADDR,
          Keyword.PORT,
          Keyword.DBNAME,
          Keyword.USER,
          Keyword.OPTIONS);

  private final Map<Keyword, String> values = new EnumMap<>(Keyword.class);
  private final Path home;

  ConnectionSettings(String text, Map<String, String> environment) {
    home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    addAll(ConnectionString.parse(text), "the PostgreSQL connection string");
    get(Keyword.SERVICE)
        .or(() -> Keyword.SERVICE.variable().map(environment::get))
        .filter(service -> !service.isEmpty())
        .ifPresent(
            service ->
                addAll(
                    ServiceFile.read(service, environment, home),
                    "the PostgreSQL service '" + service + "'"));
    for (Keyword keyword : Keyword.values()) {
      keyword
          .variable()
          .filter(environment::containsKey)
          .ifPresent(name -> add(keyword, environment.getOrDefault(name, ""), name));
    }
  }

  Optional<String> get(Keyword keyword) {
    return Optional.ofNullable(values.get(keyword)).filter(value -> !value.isEmpty());
  }

  boolean is(Keyword keyword, String value) {
    return value.equals(values.get(keyword));
  }

  /** A value for each server, or none. */
  List<String> list(Keyword keyword) {
    return get(keyword).map(value -> List.of(value.split(",", -1))).orElse(List.of());
  }

  String user() {
    return get(Keyword.USER).orElse(System.getProperty("user.name"));
  }

  String database() {
    return get(Keyword.DBNAME).orElse(user());
  }

  /** The file that a keyword names, else the one at this place in the user's home. */
  Path file(Keyword keyword, String usual) {
    return get(keyword).map(Path::of).orElse(inHome(usual));
  }

  Path inHome(String file) {
    return home.resolve(file);
  }

  private void addAll(Map<String, String> pairs, String source) {
    pairs.forEach((name, value) -> add(known(name, source), value, source));
    // The old spelling ranks with its source, so it must not lose to a later one's sslmode.
    if ("1".equals(pairs.get(Keyword.REQUIRESSL.toString()))) {
      values.putIfAbsent(Keyword.SSLMODE, "require");
    }
  }

  private void add(Keyword keyword, String value, String source) {
    if (values.containsKey(keyword) || (value.isEmpty() && !MAY_BE_EMPTY.contains(keyword))) {
      return;
    }
    Optional<String> remedy = keyword.remedyFor(value);
    if (remedy.isPresent()) {
      throw new InvalidOptionException(
          "%s sets %s to a value that is not supported; %s"
              .formatted(source, keyword, remedy.get()));
    }
    values.put(keyword, value);
  }

  /** An unknown keyword is not named: it may be the tail of a password that lacks its quotes. */
  private static Keyword known(String name, String source) {
    return Keyword.named(name)
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    source
                        + " has a keyword that is not supported; use libpq's keywords, and put a"
                        + " value that has spaces in single quotes"));
  }
}
