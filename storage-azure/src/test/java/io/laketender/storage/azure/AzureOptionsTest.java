package io.laketender.storage.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.credential.TokenRequestContext;
import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpRequest;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.testsupport.stores.AzureServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** No test here opens a socket. */
class AzureOptionsTest {
  private static final Map<String, String> USABLE =
      Map.of(
          "endpoint",
          "http://127.0.0.1:1/account",
          "account_name",
          "account",
          "account_key",
          AzureServer.KEY);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "azure_storage_acount_key",
        "acount_key",
        "sas_tokn",
        "azur_client_id",
        "tenant",
        "use_opendal",
        "azure_use_fabric_endpoint",
        "msi_endpoint",
        "azure_storage_connection_string"
      })
  void aKeyThatIsNotHonouredIsRefusedByName(String key) {
    assertThatThrownBy(() -> new AzureOptions(Map.of(key, "SECRET"), Map.of()))
        .hasMessageContaining(key + " is not supported")
        .hasMessageNotContaining("SECRET");
  }

  @ParameterizedTest
  @CsvSource({
    "account_key, SECRET!",
    "endpoint, http://user:SECRET@127.0.0.1:1",
    "proxy_url, http://user:SECRET@127.0.0.1:1",
    "token, SECRET",
    "allow_http, false"
  })
  void aValueThatCannotWorkIsRefusedAndNotShown(String key, String value) {
    Map<String, String> options = new HashMap<>(USABLE);
    options.put(key, value);

    assertThatThrownBy(() -> AzureStore.open(options, Map.of()))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining(key)
        .hasMessageNotContaining("SECRET");
  }

  @Test
  void anOptionsCredentialsWinOverAnyVariables() {
    Map<String, String> environment =
        Map.of("AZURE_STORAGE_ACCOUNT_KEY", "key", "AZURE_STORAGE_ACCOUNT_NAME", "account");

    assertThat(new AzureOptions(Map.of(), environment).credentials())
        .contains(Map.entry(AzureOptions.ACCOUNT_KEY, "key"));
    assertThat(
            new AzureOptions(Map.of("SAS_TOKEN", "sig=s", "use_azure_cli", "false"), environment)
                .credentials())
        .contains(Map.entry(AzureOptions.SAS, "sig=s"));
    assertThat(AzureStorageModule.settingsInForce(Map.of("client_secret", "s"), environment))
        .isEqualTo(Map.of("azure_storage_account_name", "account"));
  }

  @Test
  void besideS3sOptionsABareEndpointAndTokenAreS3s() {
    AzureOptions options =
        new AzureOptions(
            Map.of(
                "aws_access_key_id",
                "id",
                "secret_access_key",
                "s",
                "token",
                "t",
                "endpoint",
                "http://127.0.0.1:1"),
            Map.of());

    assertThat(options.endpoint()).isEmpty();
    assertThat(options.credentials()).isEmpty();
  }

  @Test
  void theEmulatorHasAnAccountAndAKeyOfItsOwn() {
    AzureOptions options =
        new AzureOptions(
            Map.of("use_emulator", "true"),
            Map.of("AZURITE_BLOB_STORAGE_URL", "http://127.0.0.1:1/"));

    assertThat(options.endpoint()).contains(URI.create("http://127.0.0.1:1/devstoreaccount1"));
    assertThat(options.credentials().map(Map.Entry::getKey)).contains(AzureOptions.ACCOUNT_KEY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "az://container/t",
        "abfss://container@account.example.com/t",
        "az://account.blob.core.windows.net",
        "az://Container@account/t"
      })
  void aLocationWithoutAnAzureAccountAndContainerIsRefused(String location) {
    assertThatThrownBy(() -> BlobAddress.of(Location.parse(location), Optional.empty()))
        .hasMessageContainingAll(location, "azure_storage_account_name");
  }

  @Test
  void anEndpointServesOnlyItsOwnAccount() {
    try (ObjectStore store = AzureStore.open(USABLE, Map.of())) {
      assertThatThrownBy(() -> store.canonical(Location.parse("az://container@other/t")))
          .hasMessageContaining("another account");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "client_secret, client_secret=",
    "federated_token_file, client_assertion=from-the-file"
  })
  void anApplicationLogsInThroughOurClient(String key, String sent, @TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("token"), "from-the-file");
    AzureOptions options =
        new AzureOptions(
            Map.of(
                key,
                file.toString(),
                "client_id",
                "app",
                "tenant_id",
                "tenant",
                "authority_host",
                "https://127.0.0.1:1"),
            Map.of());
    List<HttpRequest> requests = new CopyOnWriteArrayList<>();
    HttpClient unplugged =
        request -> {
          requests.add(request);
          return Mono.error(new IllegalStateException("unplugged"));
        };
    var credentials = options.credentials().orElseThrow();

    assertThatThrownBy(
            () ->
                EntraCredentials.of(
                        credentials.getKey(), credentials.getValue(), options, unplugged)
                    .getToken(new TokenRequestContext().addScopes("scope/.default"))
                    .block())
        .isInstanceOf(RuntimeException.class);

    assertThat(requests)
        .isNotEmpty()
        .allSatisfy(
            request -> {
              assertThat(request.getUrl())
                  .hasToString("https://127.0.0.1:1/tenant/oauth2/v2.0/token");
              assertThat(request.getBodyAsBinaryData().toString()).contains("client_id=app", sent);
            });
  }
}
