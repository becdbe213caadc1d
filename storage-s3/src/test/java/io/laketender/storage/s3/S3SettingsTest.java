package io.laketender.storage.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.testsupport.stores.Request;
import io.laketender.testsupport.stores.Response;
import io.laketender.testsupport.stores.S3Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.endpoints.S3EndpointParams;
import software.amazon.awssdk.services.s3.endpoints.S3EndpointProvider;

/** Settings that say where requests go, and what they carry. */
class S3SettingsTest extends S3Fixture {
  private static final String CUSTOMER_KEY = "x-amz-server-side-encryption-customer-key";

  @TempDir Path home;

  @ParameterizedTest
  @ValueSource(
      strings = {"endpoint_url = %s", "services = own\n[services own]\ns3 =\n  endpoint_url = %s"})
  void aNamedProfileGivesItsEndpointRegionAndCredentials(String endpoint) throws IOException {
    Map<String, String> environment =
        configure(
            """
            [default]
            endpoint_url = http://127.0.0.1:1
            [profile lab]
            region = eu-north-1
            aws_access_key_id = %s
            aws_secret_access_key = %s
            %s
            """
                .formatted(
                    S3Server.ACCESS_KEY,
                    S3Server.SECRET_KEY,
                    endpoint.formatted(front.endpoint())));
    Map<String, String> options = Map.of("aws_profile", "lab");
    // Checked first, so that a fault here sends no request to Amazon.
    assertThat(new S3Options(options, environment).endpoint())
        .contains(URI.create(front.endpoint()));

    try (ObjectStore opened = S3Store.open(options, environment)) {
      assertThat(opened.putIfAbsent(file, new byte[1])).isTrue();
    }
    assertThat(front.requests(ANY).get(0).header("authorization").orElseThrow())
        .contains("/eu-north-1/");
  }

  @Test
  void anOptionOutranksAVariableWhichOutranksTheConfigFile() throws IOException {
    String config = configure("[default]\nendpoint_url = http://file").get("AWS_CONFIG_FILE");
    Map<String, String> both =
        Map.of("AWS_CONFIG_FILE", config, "AWS_ENDPOINT_URL", "http://variable");

    assertThat(endpoint(Map.of(), Map.of("AWS_CONFIG_FILE", config))).isEqualTo("http://file");
    assertThat(endpoint(Map.of(), both)).isEqualTo("http://variable");
    assertThat(endpoint(Map.of("endpoint", "http://option"), both)).isEqualTo("http://option");
    assertThat(
            endpoint(
                Map.of(),
                Map.of("AWS_CONFIG_FILE", config, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "true")))
        .isEmpty();
  }

  @Test
  void aMistypedProfileDoesNotFallBackOnAmazon() throws IOException {
    Map<String, String> environment = configure("[profile lab]\nendpoint_url = http://lab");

    assertThatThrownBy(() -> endpoint(Map.of("aws_profile", "lba"), environment))
        .hasMessageContaining("no AWS profile 'lba'");
  }

  @Test
  void theSettingsInForceHoldNoCredential() throws IOException {
    String config =
        configure("[profile lab]\nendpoint_url = http://lab\nregion = here").get("AWS_CONFIG_FILE");
    Map<String, String> environment =
        Map.of(
            "AWS_CONFIG_FILE", config,
            "AWS_PROFILE", "lab",
            "AWS_SSE_KMS_KEY_ID", "alias/lake",
            "AWS_SECRET_ACCESS_KEY", "secret");

    assertThat(S3StorageModule.settingsInForce(Map.of("token", "secret"), environment))
        .isEqualTo(
            Map.of(
                "aws_endpoint", "http://lab",
                "aws_virtual_hosted_style_request", "false",
                "aws_region", "here",
                "aws_sse_kms_key_id", "alias/lake"));
  }

  @ParameterizedTest
  @CsvSource({
    "https://bucket.store.test,https://bucket.store.test",
    "https://store.test,https://bucket.store.test",
    "https://store.test/bucket,https://store.test/bucket"
  })
  void aVirtualHostedEndpointMayNameTheBucket(URI given, URI used) {
    S3EndpointParams request =
        S3EndpointParams.builder().bucket("bucket").region(Region.US_EAST_1).build();

    assertThat(
            S3EndpointProvider.defaultProvider()
                .resolveEndpoint(S3Clients.namingTheBucketOnce(request, given))
                .join()
                .url())
        .isEqualTo(used);
  }

  @Test
  void everyRequestSaysWhoPays() {
    reopenWith(Map.of("request_payer", "true", "aws_conditional_put", "etag"));
    // S3Proxy refuses the header in an upload, so one reply stands in for all.
    String reply = "<Reply><UploadId>id</UploadId><IsTruncated>false</IsTruncated></Reply>";
    front.answer(ANY, 10, Response.of(200, reply));

    put(file, 6 * MEBIBYTE);
    put(file, 1);
    store.readAll(file);
    store.listFolders(folder);
    store.delete(List.of(file));

    assertThat(front.requests(ANY))
        .allMatch(request -> request.header("x-amz-request-payer").isPresent());
  }

  @Test
  void everyUploadIsSignedByWayOfTheChecksumThatObjectLockNeeds() {
    put(source, 6 * MEBIBYTE);
    put(file, 1);

    assertThat(front.requests(request -> request.is("PUT")))
        .hasSize(4)
        .allMatch(request -> request.header("content-md5").isPresent())
        .allSatisfy(
            request -> {
              assertThat(request.header("x-amz-content-sha256")).contains("UNSIGNED-PAYLOAD");
              assertThat(request.header("authorization").orElseThrow()).contains("content-md5");
            });
  }

  @Test
  void aCustomersKeyGoesWithReadsAndWritesOnly() {
    String key = Base64.getEncoder().encodeToString(new byte[32]);
    reopenWith(Map.of("aws_server_side_encryption", "sse-c", "aws_sse_customer_key_base64", key));
    front.answer(ANY, 3, S3Server.error(503, "SlowDown"));

    assertFails(() -> put(file, 1), Kind.TRANSIENT, "SlowDown");
    assertFails(() -> store.readAll(file), Kind.TRANSIENT, "SlowDown");
    assertFails(() -> store.listFolders(folder), Kind.TRANSIENT, "SlowDown");

    assertThat(front.requests(ANY))
        .extracting(request -> request.header(CUSTOMER_KEY).orElse(""))
        .containsExactly(key, key, "");
  }

  @Test
  void requestsGoThroughTheProxyUnlessTheirHostIsExcluded() {
    front.answer(ANY, 2, Response.of(200, "content"));

    reopenWith(Map.of("proxy_url", front.endpoint()));
    store.readAll(file);
    reopenWith(Map.of("proxy_url", front.endpoint(), "proxy_excludes", "127.0.0.0/8"));
    store.readAll(file);

    String path = "/" + file.authority() + "/" + file.path();
    assertThat(front.requests(ANY))
        .extracting(Request::target)
        .containsExactly(front.endpoint() + path, path);
  }

  @Test
  void keysOfOtherStoresPass() {
    reopenWith(
        Map.of(
            "service_account",
            "x",
            "dfs.replication",
            "1",
            "acme_passphrase",
            "x",
            "base_url",
            "x"));

    assertThat(store.stat(file)).isEmpty();
  }

  @Test
  void aFailedRenewalOfCredentialsIsWorthAnotherTry() {
    AtomicInteger calls = new AtomicInteger();
    S3Credentials secondTimeOnly =
        new S3Credentials(
            () -> {
              if (calls.incrementAndGet() != 2) {
                throw new IllegalStateException("the token service is away");
              }
              return AwsBasicCredentials.create("key", "secret");
            });
    Runnable request = () -> new S3Failures().call(file, secondTimeOnly::resolveCredentials);

    assertFails(request, Kind.PERMANENT, "no usable AWS credentials");
    request.run();
    assertFails(request, Kind.TRANSIENT, "could not be renewed");
  }

  private Map<String, String> configure(String config) throws IOException {
    Path written = Files.writeString(home.resolve("config"), config);
    return Map.of("AWS_CONFIG_FILE", written.toString(), "HOME", home.toString());
  }

  private static String endpoint(Map<String, String> options, Map<String, String> environment) {
    return new S3Options(options, environment).endpoint().map(URI::toString).orElse("");
  }
}
