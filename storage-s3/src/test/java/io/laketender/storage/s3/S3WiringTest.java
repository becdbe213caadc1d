package io.laketender.storage.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.Guice;
import com.google.inject.Key;
import com.google.inject.Module;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StoreFactory;
import io.laketender.core.storage.StoreFactory.Settings;
import io.laketender.testsupport.stores.S3Server;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.S3Client;

class S3WiringTest extends S3Fixture {
  private final Map<String, StoreFactory> factories =
      Guice.createInjector(ServiceLoader.load(Module.class))
          .getInstance(new Key<Map<String, StoreFactory>>() {});

  @ParameterizedTest
  @ValueSource(strings = {"s3", "s3a", "s3n", "r2"})
  void everySpellingOfTheSchemeNamesOneObject(String scheme) {
    byte[] content = put(file, 10);
    Location alias = new Location(scheme, file.authority(), file.path());

    try (ObjectStore found =
        factories.get(scheme).open(new Settings(server.storageOptions(), true))) {
      assertThat(found.readAll(alias)).isEqualTo(content);
      assertThat(found.canonical(alias)).isEqualTo(file);
    }
  }

  @Test
  void theEndpointMayComeFromTheEnvironmentAndKeysNeedNoPrefix() {
    Map<String, String> options =
        Map.of(
            "ACCESS_KEY_ID",
            S3Server.ACCESS_KEY,
            "secret_access_key",
            " " + S3Server.SECRET_KEY + " ");

    try (ObjectStore opened =
        S3Store.open(
            options,
            Map.of("AWS_ENDPOINT_URL", front.endpoint(), "AWS_DEFAULT_REGION", "eu-west-1"))) {
      assertThat(opened.putIfAbsent(file, new byte[1])).isTrue();
    }
    assertThat(front.requests(ANY).get(0).header("authorization").orElseThrow())
        .contains("/eu-west-1/");
  }

  @Test
  void aCallersClientIsUsedAndLeftOpen() {
    try (S3Client client = S3Clients.build(new S3Options(server.storageOptions(), Map.of()))) {
      try (S3Store borrowing = new S3Store(client)) {
        borrowing.putIfAbsent(file, new byte[3]);
      }
      assertThat(
              client
                  .headObject(head -> head.bucket(file.authority()).key(file.path()))
                  .contentLength())
          .isEqualTo(3);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "aws_server_side_encrytion,AES256,aws_server_side_encrytion is not supported",
    "aws_server_side_encryption,rot13,must be one of",
    "aws_server_side_copy,maybe,must be true or false",
    "aws_endpoint,127.0.0.1,must be a URL",
    "aws_endpoint,http://user:hunter2@127.0.0.1,without credentials",
    "aws_secret_access_key,'',give both",
    "allow_http,false,plain HTTP",
    "server_side_encrypton,AES256,server_side_encrypton is not supported",
    "sever_side_encryption,AES256,sever_side_encryption is not supported",
    "asw_region,eu-west-1,asw_region is not supported",
    "endpiont,http://127.0.0.1,endpiont is not supported",
    "secret_key,hunter2,secret_key is not supported",
    "role_arn,arn,role_arn is not supported",
    "allow_invalid_certificates,true,allow_invalid_certificates is not supported",
    "base_1.aws_endpoint,http://127.0.0.1,base_1.aws_endpoint is not supported",
    "aws_conditional_put,disabled,must be etag",
    "aws_sse_customer_key_base64,hunter2,32 bytes in Base64",
    "timeout,soon,must be a time",
    "proxy_url,socks5://me:hunter2@127.0.0.1,must be an HTTP proxy"
  })
  void aBadOptionIsRefusedByName(String key, String value, String complaint) {
    assertThatThrownBy(() -> reopenWith(Map.of(key, value)))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining(complaint)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void r2IsSentPartsOfOneSize() {
    assertThat(S3Store.needsEqualParts(URI.create("https://account.r2.cloudflarestorage.com")))
        .isTrue();
    put(source, 20 * MEBIBYTE);
    front.reset();

    S3Options options = new S3Options(server.storageOptions(), Map.of());
    try (S3Client client = S3Clients.build(options);
        Transfers transfers = new Transfers();
        ObjectWriter writer =
            new S3Writer(
                new S3Requests(client, S3Headers.from(options), true),
                transfers,
                file,
                S3Writer.Parts.SENT_IN_EQUAL_SIZES,
                Long.MAX_VALUE)) {
      writer.write(ByteBuffer.allocate(13 * MEBIBYTE));
      writer.append(store, source, 0, 20 * MEBIBYTE);
      writer.finish();
    }

    assertThat(front.requests(PART))
        .extracting(part -> Integer.parseInt(part.header("content-length").orElseThrow()))
        .containsExactlyInAnyOrder(16 * MEBIBYTE, 16 * MEBIBYTE, MEBIBYTE);
  }
}
