package io.laketender.core.storage.http;

import io.laketender.core.InvalidOptionException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One store's view of the storage options, read as Lance reads them: a key may be in any case, may
 * drop the store's prefix, and falls back on the variable of its full name.
 */
public final class StorageOptions {
  private final String prefix;
  private final Map<String, String> given = new HashMap<>();
  private final Map<String, String> environment;

  /**
   * Refuses a key that is meant for this store, but is neither one of {@code keys} nor of {@link
   * HttpSettings}. Keys of other stores pass.
   *
   * @param unsupported names that Lance has for this store and that are not honoured
   */
  public StorageOptions(
      String prefix,
      List<StorageKey> keys,
      Set<String> unsupported,
      Map<String, String> options,
      Map<String, String> environment) {
    this.prefix = prefix;
    this.environment = environment;
    KnownKeys known = new KnownKeys(prefix, keys, unsupported);
    options.forEach(
        (key, value) -> {
          String name = key.strip().toLowerCase(Locale.ROOT);
          known.check(name);
          if (name.startsWith(prefix)) {
            given.put(name.substring(prefix.length()), value.strip());
          } else {
            given.putIfAbsent(name, value.strip());
          }
        });
  }

  /** The option, or else its variable. */
  public Optional<String> get(StorageKey key) {
    return given(key).or(() -> inherited(key));
  }

  /** The option alone. */
  public Optional<String> given(StorageKey key) {
    return first(key, given::get);
  }

  /** The variable alone. */
  public Optional<String> inherited(StorageKey key) {
    return first(key, name -> environment.get((prefix + name).toUpperCase(Locale.ROOT)));
  }

  /** Any variable that is set and not blank. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  public Optional<Boolean> flag(StorageKey key) {
    return get(key).map(value -> parseFlag(key, value));
  }

  public static boolean parseFlag(Object name, String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "true", "1", "yes", "y", "on" -> true;
      case "false", "0", "no", "n", "off" -> false;
      default ->
          throw new InvalidOptionException(name + " must be true or false, not '" + value + "'");
    };
  }

  private static Optional<String> first(StorageKey key, Function<String, @Nullable String> source) {
    return key.names().stream()
        .map(source)
        .filter(value -> value != null && !value.isBlank())
        .findFirst();
  }
}
