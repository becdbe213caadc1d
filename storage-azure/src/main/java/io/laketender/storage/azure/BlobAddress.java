package io.laketender.storage.azure;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.storage.Location;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a location names. Its authority is {@code container}, {@code container@account} with or
 * without Azure's domain, or, as DuckDB writes it, the account's host with the container in the
 * path.
 *
 * @param name empty for the container itself
 */
record BlobAddress(String account, String container, String name) {
  // Any other host is refused, since it would be sent the credentials.
  private static final Pattern HOST =
      Pattern.compile("([a-z0-9]+)(?:\\.(?:blob|dfs)\\.core\\.windows\\.net)?");
  private static final Pattern CONTAINER = Pattern.compile("[a-z0-9$][a-z0-9-]*");

  static BlobAddress of(Location location, Optional<String> defaultAccount) {
    String[] parts = location.authority().split("@", 2);
    if (parts.length == 2) {
      return checked(location, parts[1], parts[0], location.path());
    }
    if (parts[0].contains(".")) {
      String[] path = location.path().split("/", 2);
      return checked(location, parts[0], path[0], path.length == 2 ? path[1] : "");
    }
    String account =
        defaultAccount.orElseThrow(
            () ->
                new InvalidOptionException(
                    location + " names no account; set " + AzureOptions.ACCOUNT));
    return checked(location, account, parts[0], location.path());
  }

  /** The shortest spelling. */
  Location toLocation(Optional<String> defaultAccount) {
    boolean implied = defaultAccount.filter(account::equalsIgnoreCase).isPresent();
    return new Location("az", implied ? container : container + "@" + account, name);
  }

  /** What the names below this one start with. */
  String prefix() {
    return name.isEmpty() ? "" : name + "/";
  }

  private static BlobAddress checked(
      Location location, String host, String container, String name) {
    Matcher account = HOST.matcher(host.toLowerCase(Locale.ROOT));
    if (!account.matches() || !CONTAINER.matcher(container).matches()) {
      throw new InvalidOptionException(
          "%s names no Azure account and container; write az://CONTAINER/PATH and set %s, and %s outside Azure's public cloud"
              .formatted(location, AzureOptions.ACCOUNT, AzureOptions.ENDPOINT));
    }
    return new BlobAddress(account.group(1), container, name);
  }
}
