package io.laketender.storage.s3;

import io.laketender.core.InvalidOptionException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Storage options under Lance's names, which fall back on the {@code AWS_} variables. */
final class S3Options {
  private static final String PREFIX = "aws_";

  /** A setting with its names, less the optional prefix; the first one is the usual one. */
  enum Setting {
    ACCESS_KEY_ID("access_key_id"),
    SECRET_ACCESS_KEY("secret_access_key"),
    SESSION_TOKEN("session_token", "token"),
    PROFILE("profile"),
    SKIP_SIGNATURE("skip_signature"),
    REGION("region", "default_region"),
    ENDPOINT("endpoint", "endpoint_url_s3", "endpoint_url"),
    ALLOW_HTTP("allow_http"),
    VIRTUAL_HOSTED_STYLE("virtual_hosted_style_request"),
    ENCRYPTION("server_side_encryption"),
    KMS_KEY_ID("sse_kms_key_id"),
    BUCKET_KEY("sse_bucket_key_enabled"),
    SERVER_SIDE_COPY("server_side_copy");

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

  S3Options(Map<String, String> options, Map<String, String> environment) {
    this.environment = environment;
    options.forEach(
        (key, value) -> {
          String name = key.strip().toLowerCase(Locale.ROOT);
          if (name.startsWith(PREFIX)) {
            name = name.substring(PREFIX.length());
            requireKnown(name);
          }
          given.put(name, value.strip());
        });
  }

  /** The option alone, for what the SDK reads from the environment by itself. */
  Optional<String> given(Setting setting) {
    return first(setting, given::get);
  }

  Optional<String> get(Setting setting) {
    return given(setting)
        .or(
            () ->
                first(setting, name -> environment.get((PREFIX + name).toUpperCase(Locale.ROOT))));
  }

  Optional<Boolean> flag(Setting setting) {
    return get(setting)
        .map(
            value ->
                switch (value.toLowerCase(Locale.ROOT)) {
                  case "true", "1", "yes", "on" -> true;
                  case "false", "0", "no", "off" -> false;
                  default ->
                      throw new InvalidOptionException(
                          setting + " must be true or false, not '" + value + "'");
                });
  }

  Optional<URI> endpoint() {
    return get(Setting.ENDPOINT).map(this::parseEndpoint);
  }

  /** Cloudflare R2 wants all parts of an upload but the last to be of one size. */
  boolean needsEqualParts() {
    return endpoint()
        .filter(uri -> uri.getAuthority().contains(".r2.cloudflarestorage.com"))
        .isPresent();
  }

  private URI parseEndpoint(String text) {
    // The text is not echoed, since a malformed endpoint may well hold a password.
    String rule =
        Setting.ENDPOINT + " must be a URL without credentials, such as https://host:9000";
    if (!text.matches("https?://[^@/\\s]+(/[^@\\s]*)?")) {
      throw new InvalidOptionException(rule);
    }
    if (text.startsWith("http:") && !flag(Setting.ALLOW_HTTP).orElse(true)) {
      throw new InvalidOptionException(
          Setting.ENDPOINT + " is plain HTTP, which allow_http=false forbids");
    }
    try {
      return new URI(text);
    } catch (URISyntaxException e) {
      throw new InvalidOptionException(rule);
    }
  }

  private static Optional<String> first(
      Setting setting, Function<String, @Nullable String> source) {
    return setting.names.stream()
        .map(source)
        .filter(value -> value != null && !value.isBlank())
        .findFirst();
  }

  /** A misspelt key must not pass: it may have been meant to turn encryption on. */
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
