package io.laketender.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.InvalidOptionException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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
  void sendsWhatTheDriverTookFromItsEnvironmentButNoCredential(@TempDir Path home) {
    Map<String, String> environment =
        Map.of(
            "HOME", home.toString(),
            "AWS_ENDPOINT_URL", "http://127.0.0.1:9000",
            "AWS_SERVER_SIDE_ENCRYPTION", "aws:kms",
            "AWS_SSE_KMS_KEY_ID", "alias/lake",
            "AWS_ACCESS_KEY_ID", "hunter2",
            "AWS_SECRET_ACCESS_KEY", "hunter2",
            "GOOGLE_BASE_URL", "http://127.0.0.1:4443",
            "GOOGLE_STORAGE_TOKEN", "hunter2");

    assertThat(OpenOptions.forExecutors(Map.of("aws_sse_kms_key_id", "alias/own"), environment))
        .containsEntry("aws_endpoint", "http://127.0.0.1:9000")
        .containsEntry("aws_server_side_encryption", "aws:kms")
        .containsEntry("aws_sse_kms_key_id", "alias/own")
        .containsEntry("google_base_url", "http://127.0.0.1:4443")
        .doesNotContainValue("hunter2");
  }

  @Test
  void aBrokenAwsProfileDoesNotStopAJobOnAnotherStore(@TempDir Path home) {
    assertThat(
            OpenOptions.forExecutors(
                Map.of("dfs.replication", "1"),
                Map.of("HOME", home.toString(), "AWS_PROFILE", "gone")))
        .containsOnlyKeys("dfs.replication");
  }

  @Test
  void refusesAnEndpointWithAPasswordWithoutRepeatingIt() {
    assertThatThrownBy(() -> OpenOptions.among(Map.of("endpoint", "http://me:hunter2@127.0.0.1")))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("without credentials")
        .hasMessageNotContaining("hunter2");
  }
}
