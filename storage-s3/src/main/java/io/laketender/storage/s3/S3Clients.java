package io.laketender.storage.s3;

import io.laketender.core.InvalidOptionException;
import io.laketender.storage.s3.S3Options.Setting;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Builds a client that does not retry, since the executor does. */
final class S3Clients {
  private static final int CONNECTIONS = 256;

  private S3Clients() {}

  static S3Client build(S3Options options) {
    S3ClientBuilder builder =
        S3Client.builder()
            .region(region(options))
            .credentialsProvider(credentials(options))
            .overrideConfiguration(
                override -> override.retryStrategy(AwsRetryStrategy.doNotRetry()))
            .httpClientBuilder(
                Apache5HttpClient.builder()
                    .maxConnections(CONNECTIONS)
                    .expectContinueEnabled(false)
                    .connectionTimeout(Duration.ofSeconds(5))
                    .socketTimeout(Duration.ofSeconds(60))
                    .connectionAcquisitionTimeout(Duration.ofMinutes(5)));
    Optional<URI> endpoint = options.endpoint();
    if (endpoint.isEmpty()) {
      return builder.crossRegionAccessEnabled(true).build();
    }
    // Many compatible servers know neither trailing checksums nor a delete without Content-MD5.
    return builder
        .endpointOverride(endpoint.get())
        .forcePathStyle(!options.flag(Setting.VIRTUAL_HOSTED_STYLE).orElse(false))
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
        .addPlugin(LegacyMd5Plugin.create())
        .build();
  }

  /** Any region will do as a start, because S3 redirects to the bucket's own. */
  private static Region region(S3Options options) {
    return options
        .get(Setting.REGION)
        .map(Region::of)
        .orElseGet(
            () ->
                new AwsRegionProviderChain(
                        new SystemSettingsRegionProvider(),
                        new AwsProfileRegionProvider(
                            null, options.given(Setting.PROFILE).orElse(null)),
                        () -> Region.US_EAST_1)
                    .getRegion());
  }

  private static AwsCredentialsProvider credentials(S3Options options) {
    if (options.flag(Setting.SKIP_SIGNATURE).orElse(false)) {
      return AnonymousCredentialsProvider.create();
    }
    Optional<String> key = options.given(Setting.ACCESS_KEY_ID);
    Optional<String> secret = options.given(Setting.SECRET_ACCESS_KEY);
    if (key.isPresent() != secret.isPresent()) {
      throw new InvalidOptionException(
          "give both "
              + Setting.ACCESS_KEY_ID
              + " and "
              + Setting.SECRET_ACCESS_KEY
              + ", or neither");
    }
    if (key.isEmpty()) {
      return explained(
          options
              .given(Setting.PROFILE)
              .<AwsCredentialsProvider>map(ProfileCredentialsProvider::create)
              .orElseGet(() -> DefaultCredentialsProvider.builder().build()));
    }
    Optional<String> token = options.given(Setting.SESSION_TOKEN);
    return StaticCredentialsProvider.create(
        token.isPresent()
            ? AwsSessionCredentials.create(key.get(), secret.get(), token.get())
            : AwsBasicCredentials.create(key.get(), secret.get()));
  }

  /** Providers fail in many ways, some of which look like a failure of S3 itself. */
  private static AwsCredentialsProvider explained(AwsCredentialsProvider provider) {
    return () -> {
      try {
        return provider.resolveCredentials();
      } catch (RuntimeException e) {
        throw SdkClientException.create(S3Failures.NO_CREDENTIALS, e);
      }
    };
  }
}
