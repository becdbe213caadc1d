package io.laketender.storage.azure;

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
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Storage options under Lance's names, which fall back on the {@code AZURE_} variables. */
final class AzureOptions {
  private static final String PREFIX = "azure_";

  static final StorageKey ACCOUNT = new StorageKey(PREFIX, "storage_account_name", "account_name");
  static final StorageKey ENDPOINT = new StorageKey(PREFIX, "storage_endpoint", "endpoint");
  static final StorageKey SKIP_SIGNATURE = new StorageKey(PREFIX, "skip_signature");
  static final StorageKey TOKEN = new StorageKey(PREFIX, "storage_token", "bearer_token", "token");
  static final StorageKey ACCOUNT_KEY =
      new StorageKey(
          PREFIX,
          "storage_account_key",
          "storage_access_key",
          "storage_master_key",
          "account_key",
          "access_key",
          "master_key");
  static final StorageKey FEDERATED_TOKEN_FILE = new StorageKey(PREFIX, "federated_token_file");
  static final StorageKey CLIENT_SECRET =
      new StorageKey(PREFIX, "storage_client_secret", "client_secret");
  static final StorageKey SAS =
      new StorageKey(PREFIX, "storage_sas_key", "storage_sas_token", "sas_key", "sas_token");
  static final StorageKey USE_CLI = new StorageKey(PREFIX, "use_azure_cli");
  static final StorageKey CLIENT_ID = new StorageKey(PREFIX, "storage_client_id", "client_id");
  static final StorageKey TENANT_ID =
      new StorageKey(
          PREFIX, "storage_tenant_id", "storage_authority_id", "tenant_id", "authority_id");
  static final StorageKey AUTHORITY_HOST =
      new StorageKey(PREFIX, "storage_authority_host", "authority_host");
  static final StorageKey OBJECT_ID = new StorageKey(PREFIX, "object_id");
  static final StorageKey RESOURCE_ID = new StorageKey(PREFIX, "msi_resource_id");
  static final StorageKey SERVER_SIDE_COPY = new StorageKey(PREFIX, "server_side_copy");
  static final StorageKey DISABLE_BULK_DELETE = new StorageKey(PREFIX, "disable_bulk_delete");
  private static final StorageKey USE_EMULATOR =
      new StorageKey(PREFIX, "storage_use_emulator", "use_emulator");

  /** In the order in which they win. */
  private static final List<StorageKey> CREDENTIALS =
      List.of(
          SKIP_SIGNATURE, TOKEN, ACCOUNT_KEY, FEDERATED_TOKEN_FILE, CLIENT_SECRET, SAS, USE_CLI);

  private static final List<StorageKey> SETTINGS =
      List.of(ACCOUNT, ENDPOINT, USE_EMULATOR, SERVER_SIDE_COPY, DISABLE_BULK_DELETE);
  private static final List<StorageKey> IDENTITY =
      List.of(CLIENT_ID, TENANT_ID, AUTHORITY_HOST, OBJECT_ID, RESOURCE_ID);

  /** Listed so that a slip in one of the short names is refused too. */
  private static final List<StorageKey> SHORT_NAMES =
      Stream.of("account_key", "sas_token", "client_id", "tenant_id")
          .map(name -> new StorageKey("", name))
          .toList();

  private static final Set<String> UNSUPPORTED =
      Set.of(
          "connection_string",
          "container_name",
          "disable_tagging",
          "fabric_cluster_identifier",
          "fabric_session_token",
          "fabric_token_service_url",
          "fabric_workload_host",
          "identity_endpoint",
          "msi_endpoint");
  private static final Pattern OF_ANOTHER_STORE =
      Pattern.compile("(?i)\\s*(aws_|google_|access_key_id|service_account).*");
  private static final Pattern OF_ANY_STORE =
      Pattern.compile("(?i)\\s*(endpoint|token|bearer_token|skip_signature)\\s*");

  // Every emulator has this account, and Microsoft publishes its key.
  private static final String EMULATOR_ACCOUNT = "devstoreaccount1";
  private static final String EMULATOR_KEY =
      "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==";

  private final StorageOptions options;

  AzureOptions(Map<String, String> given, Map<String, String> environment) {
    Map<String, String> own = new HashMap<>(given);
    // Beside another store's options a bare name is that store's, and its token must not come here.
    if (given.keySet().stream().anyMatch(OF_ANOTHER_STORE.asMatchPredicate())) {
      own.keySet().removeIf(OF_ANY_STORE.asMatchPredicate());
    }
    List<StorageKey> keys =
        Stream.of(SETTINGS, CREDENTIALS, IDENTITY, SHORT_NAMES).flatMap(List::stream).toList();
    options = new StorageOptions(PREFIX, keys, UNSUPPORTED, own, environment);
  }

  Optional<String> get(StorageKey key) {
    return options.get(key);
  }

  Optional<Boolean> flag(StorageKey key) {
    return options.flag(key);
  }

  /** A setting without which {@code credentials} are of no use. */
  String required(StorageKey key, StorageKey credentials) {
    return get(key)
        .orElseThrow(() -> new InvalidOptionException(credentials + " needs " + key + " too"));
  }

  HttpSettings http() {
    return new HttpSettings(options);
  }

  /** The account of locations that name none. */
  Optional<String> account() {
    return get(ACCOUNT).or(() -> forEmulator(EMULATOR_ACCOUNT));
  }

  /** Empty for Azure's own. */
  Optional<URI> endpoint() {
    String emulator = options.variable("AZURITE_BLOB_STORAGE_URL").orElse("http://127.0.0.1:10000");
    return get(ENDPOINT)
        .or(() -> forEmulator(emulator.replaceFirst("/*$", "/") + account().orElse("")))
        .map(text -> http().endpoint(ENDPOINT, text));
  }

  /** The first kind of credentials that an option gives, or else the first that a variable does. */
  Optional<Map.Entry<StorageKey, String>> credentials() {
    return firstCredentials(options::given)
        .or(() -> firstCredentials(options::inherited))
        .or(() -> forEmulator(Map.entry(ACCOUNT_KEY, EMULATOR_KEY)));
  }

  /** All that is in force and no secret, as options, wherever it came from. */
  Map<String, String> withoutCredentials() {
    Map<String, String> settings = new HashMap<>();
    SETTINGS.forEach(key -> get(key).ifPresent(value -> settings.put(key.toString(), value)));
    endpoint().ifPresent(url -> settings.put(ENDPOINT.toString(), url.toString()));
    if (credentials().filter(chosen -> chosen.getKey().equals(SKIP_SIGNATURE)).isPresent()) {
      settings.put(SKIP_SIGNATURE.toString(), "true");
    }
    return settings;
  }

  private <T> Optional<T> forEmulator(T value) {
    return flag(USE_EMULATOR).orElse(false) ? Optional.of(value) : Optional.empty();
  }

  private static Optional<Map.Entry<StorageKey, String>> firstCredentials(
      Function<StorageKey, Optional<String>> source) {
    return CREDENTIALS.stream()
        .flatMap(key -> source.apply(key).map(value -> Map.entry(key, value)).stream())
        .filter(
            found ->
                !List.of(SKIP_SIGNATURE, USE_CLI).contains(found.getKey())
                    || StorageOptions.parseFlag(found.getKey(), found.getValue()))
        .findFirst();
  }
}
