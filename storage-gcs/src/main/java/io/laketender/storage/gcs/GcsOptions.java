package io.laketender.storage.gcs;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.storage.http.HttpSettings;
import io.laketender.core.storage.http.StorageKey;
import io.laketender.core.storage.http.StorageOptions;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Storage options under Lance's names, which fall back on the {@code GOOGLE_} variables. */
final class GcsOptions {
  private static final String PREFIX = "google_";

  static final StorageKey SKIP_SIGNATURE = new StorageKey(PREFIX, "skip_signature");
  static final StorageKey STORAGE_TOKEN = new StorageKey(PREFIX, "storage_token", "bearer_token");
  static final StorageKey SERVICE_ACCOUNT_KEY = new StorageKey(PREFIX, "service_account_key");
  private static final StorageKey BASE_URL = new StorageKey(PREFIX, "base_url", "endpoint");

  /** In the order in which they win. */
  private static final List<StorageKey> CREDENTIALS =
      List.of(
          SKIP_SIGNATURE,
          STORAGE_TOKEN,
          SERVICE_ACCOUNT_KEY,
          new StorageKey(PREFIX, "service_account", "service_account_path"),
          new StorageKey(PREFIX, "application_credentials"));

  private final StorageOptions options;

  GcsOptions(Map<String, String> given, Map<String, String> environment) {
    Map<String, String> own = new HashMap<>(given);
    // A bare "endpoint" is S3's, and must not be sent a Google token.
    own.keySet().removeIf(key -> key.strip().equalsIgnoreCase("endpoint"));
    List<StorageKey> keys = Stream.concat(CREDENTIALS.stream(), Stream.of(BASE_URL)).toList();
    options = new StorageOptions(PREFIX, keys, Set.of("bucket", "bucket_name"), own, environment);
  }

  HttpSettings http() {
    return new HttpSettings(options);
  }

  /** The first kind of credentials that an option gives, or else the first that a variable does. */
  Optional<Map.Entry<StorageKey, String>> credentials() {
    return firstCredentials(options::given).or(() -> firstCredentials(options::inherited));
  }

  /** Empty for Google's own. */
  Optional<URI> endpoint() {
    Optional<URI> endpoint = options.get(BASE_URL).map(text -> http().endpoint(BASE_URL, text));
    if (endpoint.filter(url -> !url.getPath().isEmpty()).isPresent()) {
      throw new InvalidOptionException(
          BASE_URL + " must be a URL without a path, such as https://host:4443");
    }
    return endpoint;
  }

  /** All that is in force and no secret, as options, wherever it came from. */
  Map<String, String> withoutCredentials() {
    Map<String, String> settings = new HashMap<>();
    endpoint().ifPresent(url -> settings.put(BASE_URL.toString(), url.toString()));
    if (credentials().filter(chosen -> chosen.getKey().equals(SKIP_SIGNATURE)).isPresent()) {
      settings.put(SKIP_SIGNATURE.toString(), "true");
    }
    return settings;
  }

  private static Optional<Map.Entry<StorageKey, String>> firstCredentials(
      Function<StorageKey, Optional<String>> source) {
    return CREDENTIALS.stream()
        .flatMap(key -> source.apply(key).map(value -> Map.entry(key, value)).stream())
        .filter(
            found ->
                !found.getKey().equals(SKIP_SIGNATURE)
                    || StorageOptions.parseFlag(SKIP_SIGNATURE, found.getValue()))
        .findFirst();
  }
}
