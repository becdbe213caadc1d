package io.laketender.storage.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.gax.retrying.BasicResultRetryAlgorithm;
import com.google.api.gax.retrying.ResultRetryAlgorithm;
import com.google.auth.Credentials;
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
import io.laketender.storage.gcs.GcsOptions.Setting;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serial;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Builds a client that does not retry, since the executor does. */
final class GcsClients {
  private GcsClients() {}

  static Storage build(GcsOptions options, Location firstUse) {
    HttpStorageOptions.Builder builder =
        StorageOptions.http()
            // Objects need no project, and without one the client goes looking for it.
            .setProjectId("unused")
            .setRetrySettings(ServiceOptions.getNoRetrySettings())
            .setStorageRetryStrategy(new NeverRetry())
            .setTransportOptions(
                HttpTransportOptions.newBuilder()
                    .setConnectTimeout(5_000)
                    .setReadTimeout(60_000)
                    .build());
    options.endpoint().ifPresent(builder::setHost);
    return builder.setCredentials(credentials(options, firstUse)).build().getService();
  }

  private static Credentials credentials(GcsOptions options, Location firstUse) {
    Optional<Map.Entry<Setting, String>> chosen =
        options.firstOf(
            Setting.SKIP_SIGNATURE,
            Setting.STORAGE_TOKEN,
            Setting.SERVICE_ACCOUNT_KEY,
            Setting.SERVICE_ACCOUNT,
            Setting.APPLICATION_CREDENTIALS);
    try {
      return chosen.isPresent()
          ? read(chosen.get().getKey(), chosen.get().getValue())
          : GoogleCredentials.getApplicationDefault();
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
  private static Credentials read(Setting setting, String value) throws IOException {
    return switch (setting) {
      case SKIP_SIGNATURE -> NoCredentials.getInstance();
      case STORAGE_TOKEN -> GoogleCredentials.create(new AccessToken(value, null));
      case SERVICE_ACCOUNT_KEY ->
          GoogleCredentials.fromStream(new ByteArrayInputStream(value.getBytes(UTF_8)));
      case SERVICE_ACCOUNT, APPLICATION_CREDENTIALS ->
          GoogleCredentials.fromStream(
              new ByteArrayInputStream(Files.readAllBytes(Path.of(value))));
      case BASE_URL -> throw new IllegalArgumentException(setting + " holds no credentials");
    };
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
