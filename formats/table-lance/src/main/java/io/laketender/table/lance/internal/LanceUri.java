package io.laketender.table.lance.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.CommitStore;
import io.laketender.core.storage.CommitStores;
import io.laketender.core.storage.Location;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.internal.layout.CommitStoreView;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a target's files are, and how they are reached. In {@code s3+ddb://bucket/t?name=value} the
 * whole scheme and the query choose a commit store, and the files are at {@code s3://bucket/t}.
 */
public record LanceUri(Location location, Environment environment) {
  private static final Pattern WITH_COMMIT_STORE =
      Pattern.compile("(?s)(([A-Za-z][\\w.-]+)\\+[\\w+.-]+)(://[^?]*)\\??(.*)");

  public static LanceUri resolve(String target, Environment environment) {
    // The whole is parsed first, which refuses one that holds a secret.
    Location plain = Location.parseEscaped(target);
    Matcher uri = WITH_COMMIT_STORE.matcher(target);
    boolean named = uri.matches();
    CommitStores registered = environment.commitStores();
    // Another spelling of a scheme must not lead past its commit store.
    Optional<CommitStore> commits =
        named
            ? registered.find(plain.scheme(), parameters(uri.group(4)))
            : registered
                .find(plain.scheme(), Map.of())
                .or(() -> registered.find(environment.store().canonical(plain).scheme(), Map.of()));
    if (commits.isEmpty()) {
      if (plain.scheme().equals("s3+ddb")) {
        throw new UnsupportedTableException(
            plain
                + " commits through DynamoDB; add io.laketender:laketender-commit-dynamodb to the"
                + " class path");
      }
      return new LanceUri(plain, environment);
    }
    Location root =
        environment
            .store()
            .canonical(named ? Location.parseEscaped(uri.group(2) + uri.group(3)) : plain);
    return new LanceUri(
        root, environment.withStore(new CommitStoreView(environment.store(), commits.get(), root)));
  }

  private static Map<String, String> parameters(String query) {
    Map<String, String> parameters = new HashMap<>();
    for (String parameter : query.isEmpty() ? new String[0] : query.split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      if (!parameter.matches("[^=]+=([^%]|%\\p{XDigit}{2})*")
          || parameters.put(pair[0], URLDecoder.decode(pair[1], UTF_8)) != null) {
        throw new InvalidOptionException(
            "the target's query must be NAME=VALUE pairs joined by &, with each name once");
      }
    }
    return Map.copyOf(parameters);
  }
}
