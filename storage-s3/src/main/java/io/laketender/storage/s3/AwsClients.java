package io.laketender.storage.s3;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.regions.Region;

/** Gives the client of another AWS service the credentials, region, proxy and deadlines of S3's. */
public final class AwsClients {
  private static final URI AMAZON = URI.create("https://amazonaws.com");

  private final S3Options options;

  public AwsClients(Map<String, String> storageOptions, Map<String, String> environment) {
    options = new S3Options(storageOptions, environment);
  }

  /**
   * Builds a client that does not retry.
   *
   * @param endpoint the setting that names another endpoint than Amazon's, and its value
   */
  public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C build(
      B builder, Optional<Map.Entry<String, String>> endpoint) {
    Optional<URI> url =
        endpoint.map(setting -> options.http().endpoint(setting.getKey(), setting.getValue()));
    url.ifPresent(builder::endpointOverride);
    Region region =
        options
            .region()
            .map(Region::of)
            .orElseGet(() -> url.isPresent() ? Region.US_EAST_1 : S3Clients.regionOfThisHost());
    return builder
        .region(region)
        .credentialsProvider(S3Credentials.from(options))
        .overrideConfiguration(
            override ->
                override
                    .retryStrategy(AwsRetryStrategy.doNotRetry())
                    .defaultProfileFile(options.profile().files())
                    .defaultProfileName(options.profile().name()))
        .httpClientBuilder(new WatchedHttpClient.Factory(options.http(), url.orElse(AMAZON)))
        .build();
  }

  /** What to report if a request of such a client failed for want of credentials. */
  public static Optional<StorageException> lackOfCredentials(
      Location location, RuntimeException failure) {
    return failure instanceof S3Credentials.Unavailable lack
        ? Optional.of(S3Failures.noCredentials(location, lack.inRenewal, lack))
        : Optional.empty();
  }
}
