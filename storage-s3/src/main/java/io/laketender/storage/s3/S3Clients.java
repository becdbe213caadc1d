package io.laketender.storage.s3;

import java.net.URI;
import java.util.Optional;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.InstanceProfileRegionProvider;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.endpoints.S3EndpointParams;
import software.amazon.awssdk.services.s3.endpoints.S3EndpointProvider;

/** Builds a client that does not retry, since the executor does. */
final class S3Clients {
  private static final URI AMAZON = URI.create("https://s3.amazonaws.com");

  private S3Clients() {}

  static S3Client build(S3Options options) {
    Optional<URI> endpoint = options.endpoint();
    Optional<Region> region = options.region().map(Region::of);
    S3ClientBuilder builder =
        S3Client.builder()
            .credentialsProvider(S3Credentials.from(options))
            .overrideConfiguration(
                override ->
                    override
                        .retryStrategy(AwsRetryStrategy.doNotRetry())
                        .defaultProfileFile(options.profile().files())
                        .defaultProfileName(options.profile().name()))
            .httpClientBuilder(
                new WatchedHttpClient.Factory(options.http(), endpoint.orElse(AMAZON)));
    if (endpoint.isEmpty()) {
      return builder
          .region(region.orElseGet(S3Clients::regionOfThisHost))
          .crossRegionAccessEnabled(true)
          .build();
    }
    if (options.isVirtualHosted()) {
      S3EndpointProvider standard = S3EndpointProvider.defaultProvider();
      builder.endpointProvider(
          request -> standard.resolveEndpoint(namingTheBucketOnce(request, endpoint.get())));
    }
    // Many compatible servers know neither trailing checksums nor a delete without Content-MD5.
    return builder
        .region(region.orElse(Region.US_EAST_1))
        .endpointOverride(endpoint.get())
        .forcePathStyle(!options.isVirtualHosted())
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
        .putAuthScheme(new SingleDigestSigner())
        .addPlugin(LegacyMd5Plugin.create())
        .build();
  }

  /** Lance wants the bucket in a virtual-hosted endpoint, and the SDK would add it once more. */
  static S3EndpointParams namingTheBucketOnce(S3EndpointParams request, URI endpoint) {
    String bucket = request.bucket();
    String url = endpoint.toString();
    if (endpoint.getPath().endsWith("/" + bucket)) {
      String rest = url.substring(0, url.lastIndexOf('/'));
      return request.toBuilder().endpoint(rest).forcePathStyle(true).build();
    }
    return request.toBuilder().endpoint(url.replace("://" + bucket + ".", "://")).build();
  }

  /** Off EC2 any region will do as a start, because S3 redirects to the bucket's own. */
  static Region regionOfThisHost() {
    return new AwsRegionProviderChain(new InstanceProfileRegionProvider(), () -> Region.US_EAST_1)
        .getRegion();
  }
}
