package io.laketender.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.InvalidOptionException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpenOptionsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "aws_endpoint",
        " AWS_Endpoint_URL",
        "region",
        "allow_http",
        "aws_server_side_encryption",
        "aws_sse_kms_key_id",
        "sse_bucket_key_enabled",
        "google_base_url",
        "fs.defaultFS",
        "dfs.nameservices"
      })
  void sendsASettingOfTheStore(String key) {
    assertThat(OpenOptions.among(Map.of(key, "value"))).containsOnlyKeys(key);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "aws_access_key_id",
        "SECRET_ACCESS_KEY",
        "token",
        "aws_profile",
        "google_service_account",
        "google_service_account_key",
        "google_storage_token",
        "fs.s3a.secret.key",
        "dfs.https.keystore.Password",
        "hadoop.security.credential.provider.path",
        "acme_passphrase"
      })
  void keepsASecretAndWhateverItDoesNotKnow(String key) {
    assertThat(OpenOptions.among(Map.of(key, "value"))).isEmpty();
  }

  @Test
  void refusesAnEndpointWithAPasswordWithoutRepeatingIt() {
    assertThatThrownBy(() -> OpenOptions.among(Map.of("endpoint", "http://me:hunter2@127.0.0.1")))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("without credentials")
        .hasMessageNotContaining("hunter2");
  }
}
