package io.laketender.storage.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.client.http.HttpTransport;
import com.google.api.gax.retrying.BasicResultRetryAlgorithm;
import com.google.api.gax.retrying.ResultRetryAlgorithm;
import com.google.auth.Credentials;
import com.google.auth.http.HttpTransportFactory;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.cloud.NoCredentials;
import com.google.cloud.ServiceOptions;
import com.google.cloud.http.HttpTransportOptions;
import com.google.cloud.storage.HttpStorageOptions;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageOptions;
import com.google.cloud.storage.StorageRetryStrategy;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.core.storage.http.HttpSettings;
import io.laketender.core.storage.http.StorageKey;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serial;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Builds a client that does not retry, since the executor does. */
final class GcsClients {
  private static final URI GOOGLE = URI.create("https://storage.googleapis.com");

  private GcsClients() {}

  static HttpTransport transport(GcsOptions options) {
    return WatchedTransport.create(options.http(), options.endpoint().orElse(GOOGLE));
  }

  static Storage build(GcsOptions options, HttpTransport transport, Location firstUse) {
    HttpSettings http = options.http();
    HttpStorageOptions.Builder builder =
        StorageOptions.http()
            // Objects need no project, and without one the client goes looking for it.
            .setProjectId("unused")
            .setRetrySettings(ServiceOptions.getNoRetrySettings())
            .setStorageRetryStrategy(new NeverRetry())
            .setTransportOptions(
                HttpTransportOptions.newBuilder()
                    .setHttpTransportFactory(() -> transport)
                    .setConnectTimeout((int) http.connectTimeout().toMillis())
                    .setReadTimeout((int) http.timeout().toMillis())
                    .build());
    options.endpoint().map(URI::toString).ifPresent(builder::setHost);
    return builder
        .setCredentials(credentials(options, () -> transport, firstUse))
        .build()
        .getService();
  }

  private static Credentials credentials(
      GcsOptions options, HttpTransportFactory transport, Location firstUse) {
    Optional<Map.Entry<StorageKey, String>> chosen = options.credentials();
    try {
      return chosen.isPresent()
          ? read(chosen.get().getKey(), chosen.get().getValue(), transport)
          : GoogleCredentials.getApplicationDefault(transport);
    } catch (IOException | RuntimeException e) {
      // The cause is dropped, since a parser's complaint quotes the key.
      String problem =
          chosen
              .map(setting -> setting.getKey() + " does not lead to readable Google credentials")
              .orElse("no Google credentials were found");
      throw new StorageException(
          Kind.PERMANENT,
          firstUse,
          problem
              + "; point GOOGLE_APPLICATION_CREDENTIALS at a key file, or run 'gcloud auth"
              + " application-default login'",
          null);
    }
  }

  @SuppressWarnings(
      "deprecation") // The file is the operator's own, and may be of any credential type.
  private static Credentials read(StorageKey key, String value, HttpTransportFactory transport)
      throws IOException {
    if (key.equals(GcsOptions.SKIP_SIGNATURE)) {
      return NoCredentials.getInstance();
    }
    if (key.equals(GcsOptions.STORAGE_TOKEN)) {
      return GoogleCredentials.create(new AccessToken(value, null));
    }
    byte[] json =
        key.equals(GcsOptions.SERVICE_ACCOUNT_KEY)
            ? value.getBytes(UTF_8)
            : Files.readAllBytes(Path.of(value));
    return GoogleCredentials.fromStream(new ByteArrayInputStream(json), transport);
  }

  /** Reads and uploads consult the strategy even when the settings allow one attempt. */
  private static final class NeverRetry implements StorageRetryStrategy {
    @Serial private static final long serialVersionUID = 1L;

    @Override
    public ResultRetryAlgorithm<?> getIdempotentHandler() {
      return new BasicResultRetryAlgorithm<>() {
        @Override
        public boolean shouldRetry(Throwable failure, Object response) {
          return false;
        }
      };
    }

    @Override
    public ResultRetryAlgorithm<?> getNonidempotentHandler() {
      return getIdempotentHandler();
    }
  }
}
