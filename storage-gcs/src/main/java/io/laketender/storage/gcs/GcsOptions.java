package io.laketender.storage.gcs;

import io.laketender.core.InvalidOptionException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Storage options under Lance's names, which fall back on the {@code GOOGLE_} variables. */
final class GcsOptions {
  private static final String PREFIX = "google_";

  /** A setting with its names, less the optional prefix; the first one is the usual one. */
  enum Setting {
    STORAGE_TOKEN("storage_token"),
    SERVICE_ACCOUNT_KEY("service_account_key"),
    SERVICE_ACCOUNT("service_account", "service_account_path"),
    APPLICATION_CREDENTIALS("application_credentials"),
    SKIP_SIGNATURE("skip_signature"),
    BASE_URL("base_url", "endpoint");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> names;

    Setting(String... names) {
      this.names = List.of(names);
    }

    @Override
    public String toString() {
      return PREFIX + names.get(0);
    }
  }

  private final Map<String, String> given = new HashMap<>();
  private final Map<String, String> environment;

  GcsOptions(Map<String, String> options, Map<String, String> environment) {
    this.environment = environment;
    options.forEach(
        (key, value) -> {
          String name = key.strip().toLowerCase(Locale.ROOT);
          if (name.startsWith(PREFIX)) {
            name = name.substring(PREFIX.length());
            requireKnown(name);
            given.put(name, value.strip());
          } else if (!name.equals("endpoint")) {
            // A bare "endpoint" is S3's, and must not be sent a Google token.
            given.putIfAbsent(name, value.strip());
          }
        });
  }

  /** The first of {@code choices} that an option sets, or else the first that a variable sets. */
  Optional<Map.Entry<Setting, String>> firstOf(Setting... choices) {
    return firstIn(choices, given::get)
        .or(
            () ->
                firstIn(
                    choices, name -> environment.get((PREFIX + name).toUpperCase(Locale.ROOT))));
  }

  Optional<String> endpoint() {
    Optional<String> endpoint = firstOf(Setting.BASE_URL).map(Map.Entry::getValue);
    if (endpoint.filter(url -> !url.matches("https?://[^@/\\s]+/?")).isPresent()) {
      throw new InvalidOptionException(
          Setting.BASE_URL
              + " must be a URL without credentials or a path, such as https://host:4443");
    }
    return endpoint.map(url -> url.replaceFirst("/$", ""));
  }

  private static Optional<Map.Entry<Setting, String>> firstIn(
      Setting[] choices, Function<String, @Nullable String> source) {
    for (Setting setting : choices) {
      for (String name : setting.names) {
        String value = source.apply(name);
        if (value != null
            && !value.isBlank()
            && (setting != Setting.SKIP_SIGNATURE || value.equalsIgnoreCase("true"))) {
          return Optional.of(Map.entry(setting, value));
        }
      }
    }
    return Optional.empty();
  }

  private static void requireKnown(String name) {
    if (Arrays.stream(Setting.values()).noneMatch(setting -> setting.names.contains(name))) {
      throw new InvalidOptionException(
          "the storage option "
              + PREFIX
              + name
              + " is not supported; choose from "
              + Arrays.toString(Setting.values()));
    }
  }
}
