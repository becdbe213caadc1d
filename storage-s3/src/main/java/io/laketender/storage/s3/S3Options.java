package io.laketender.storage.s3;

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
import java.util.stream.Stream;

/** Storage options under Lance's names, which fall back on the variables and the AWS profile. */
final class S3Options {
  private static final String PREFIX = "aws_";

  static final StorageKey ACCESS_KEY_ID = new StorageKey(PREFIX, "access_key_id");
  static final StorageKey SECRET_ACCESS_KEY = new StorageKey(PREFIX, "secret_access_key");
  static final StorageKey SESSION_TOKEN = new StorageKey(PREFIX, "session_token", "token");
  static final StorageKey PROFILE = new StorageKey(PREFIX, "profile");
  static final StorageKey SKIP_SIGNATURE = new StorageKey(PREFIX, "skip_signature");
  static final StorageKey REGION = new StorageKey(PREFIX, "region", "default_region");
  static final StorageKey ENDPOINT =
      new StorageKey(PREFIX, "endpoint", "endpoint_url_s3", "endpoint_url");
  static final StorageKey VIRTUAL_HOSTED_STYLE =
      new StorageKey(PREFIX, "virtual_hosted_style_request");
  static final StorageKey ENCRYPTION = new StorageKey(PREFIX, "server_side_encryption");
  static final StorageKey KMS_KEY_ID = new StorageKey(PREFIX, "sse_kms_key_id");
  static final StorageKey BUCKET_KEY = new StorageKey(PREFIX, "sse_bucket_key_enabled");
  static final StorageKey CUSTOMER_KEY = new StorageKey(PREFIX, "sse_customer_key_base64");
  static final StorageKey REQUEST_PAYER = new StorageKey(PREFIX, "request_payer");
  static final StorageKey SERVER_SIDE_COPY = new StorageKey(PREFIX, "server_side_copy");
  static final StorageKey CONDITIONAL_PUT = new StorageKey(PREFIX, "conditional_put");
  static final StorageKey DISABLE_BULK_DELETE = new StorageKey(PREFIX, "disable_bulk_delete");

  private static final List<StorageKey> CREDENTIALS =
      List.of(ACCESS_KEY_ID, SECRET_ACCESS_KEY, SESSION_TOKEN, PROFILE, CUSTOMER_KEY);
  private static final List<StorageKey> SETTINGS =
      List.of(
          SKIP_SIGNATURE,
          REGION,
          ENDPOINT,
          VIRTUAL_HOSTED_STYLE,
          ENCRYPTION,
          KMS_KEY_ID,
          BUCKET_KEY,
          REQUEST_PAYER,
          SERVER_SIDE_COPY,
          CONDITIONAL_PUT,
          DISABLE_BULK_DELETE);
  private static final Set<String> UNSUPPORTED =
      Set.of(
          "bucket",
          "bucket_name",
          "checksum_algorithm",
          "container_authorization_token_file",
          "container_credentials_full_uri",
          "container_credentials_relative_uri",
          "copy_if_not_exists",
          "imdsv1_fallback",
          "metadata_endpoint",
          "provider_scheme",
          "role_arn",
          "role_session_name",
          "s3_express",
          "unsigned_payload",
          "web_identity_token_file");

  private final StorageOptions options;
  private final AwsProfile profile;

  S3Options(Map<String, String> given, Map<String, String> environment) {
    List<StorageKey> keys = Stream.concat(CREDENTIALS.stream(), SETTINGS.stream()).toList();
    options = new StorageOptions(PREFIX, keys, UNSUPPORTED, given, environment);
    profile = new AwsProfile(options.get(PROFILE), options);
    if (get(CONDITIONAL_PUT).filter(mode -> !mode.equalsIgnoreCase("etag")).isPresent()) {
      throw new InvalidOptionException(
          CONDITIONAL_PUT + " must be etag, since no commit is safe without a conditional write");
    }
  }

  /** The option alone, for what the SDK reads from the environment by itself. */
  Optional<String> given(StorageKey key) {
    return options.given(key);
  }

  Optional<String> get(StorageKey key) {
    return options.get(key);
  }

  Optional<Boolean> flag(StorageKey key) {
    return options.flag(key);
  }

  HttpSettings http() {
    return new HttpSettings(options);
  }

  AwsProfile profile() {
    return profile;
  }

  /** Empty for Amazon's own. */
  Optional<URI> endpoint() {
    return given(ENDPOINT)
        .or(this::configuredEndpoint)
        .map(text -> http().endpoint(ENDPOINT, text));
  }

  Optional<String> region() {
    return get(REGION)
        .or(() -> Optional.ofNullable(System.getProperty("aws.region")))
        .or(() -> profile.property("region"));
  }

  boolean isVirtualHosted() {
    return flag(VIRTUAL_HOSTED_STYLE)
        .orElseGet(
            () -> profile.property("s3.addressing_style").filter("virtual"::equals).isPresent());
  }

  /** All that is in force and no secret, as options, wherever it came from. */
  Map<String, String> withoutCredentials() {
    Map<String, String> settings = new HashMap<>();
    SETTINGS.forEach(key -> get(key).ifPresent(value -> settings.put(key.toString(), value)));
    settings.remove(ENDPOINT.toString());
    endpoint()
        .ifPresent(
            endpoint -> {
              settings.put(ENDPOINT.toString(), endpoint.toString());
              settings.put(VIRTUAL_HOSTED_STYLE.toString(), String.valueOf(isVirtualHosted()));
            });
    // Without the key, the other process then fails rather than store files unencrypted.
    get(CUSTOMER_KEY).ifPresent(key -> settings.put(ENCRYPTION.toString(), "sse-c"));
    region().ifPresent(region -> settings.put(REGION.toString(), region));
    return settings;
  }

  /** https://docs.aws.amazon.com/sdkref/latest/guide/feature-ss-endpoints.html */
  private Optional<String> configuredEndpoint() {
    boolean ignored =
        options
            .variable("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS")
            .or(() -> profile.property("ignore_configured_endpoint_urls"))
            .filter("true"::equalsIgnoreCase)
            .isPresent();
    if (ignored) {
      return options.variable("AWS_ENDPOINT");
    }
    return Optional.ofNullable(
            System.getProperty("aws.endpointUrlS3", System.getProperty("aws.endpointUrl")))
        .or(() -> options.inherited(ENDPOINT))
        .or(() -> profile.required().endpoint());
  }
}
