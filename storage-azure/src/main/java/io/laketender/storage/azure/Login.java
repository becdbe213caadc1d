package io.laketender.storage.azure;

import com.azure.core.credential.AzureSasCredential;
import com.azure.core.credential.SimpleTokenCache;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.http.HttpAuthorization;
import com.azure.core.http.HttpClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.options.BlockBlobStageBlockFromUrlOptions;
import com.azure.storage.blob.sas.BlobSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.blob.specialized.BlockBlobClient;
import com.azure.storage.common.StorageSharedKeyCredential;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.storage.http.StorageKey;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One way to prove who we are: to the service, and for the service when it copies on our behalf.
 */
interface Login {
  void addTo(BlobServiceClientBuilder client, String account);

  /** A request to copy from {@code source}, with leave to read it. */
  BlockBlobStageBlockFromUrlOptions copyRequest(String blockId, BlockBlobClient source);

  static Login from(AzureOptions options, HttpClient http) {
    Optional<Map.Entry<StorageKey, String>> chosen = options.credentials();
    if (chosen.isEmpty()) {
      return new Bearer(EntraCredentials.managedIdentity(options, http));
    }
    StorageKey kind = chosen.get().getKey();
    String value = chosen.get().getValue();
    if (kind.equals(AzureOptions.SKIP_SIGNATURE)) {
      return new Anonymous();
    }
    if (kind.equals(AzureOptions.ACCOUNT_KEY)) {
      return new AccountKey(value);
    }
    return kind.equals(AzureOptions.SAS)
        ? new Signature(value)
        : new Bearer(EntraCredentials.of(kind, value, options, http));
  }

  /** For a public container. */
  final class Anonymous implements Login {
    @Override
    public void addTo(BlobServiceClientBuilder client, String account) {
      // Without credentials the builder makes a client that signs nothing.
    }

    @Override
    public BlockBlobStageBlockFromUrlOptions copyRequest(String blockId, BlockBlobClient source) {
      return new BlockBlobStageBlockFromUrlOptions(blockId, source.getBlobUrl());
    }
  }

  /** The account's own key. */
  final class AccountKey implements Login {
    private static final Pattern BASE64 =
        Pattern.compile("(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?");

    private final String key;

    AccountKey(String key) {
      if (!BASE64.matcher(key).matches()) {
        throw new InvalidOptionException(
            AzureOptions.ACCOUNT_KEY + " is not Base64; copy the whole key");
      }
      this.key = key;
    }

    @Override
    public void addTo(BlobServiceClientBuilder client, String account) {
      client.credential(new StorageSharedKeyCredential(account, key));
    }

    @Override
    public BlockBlobStageBlockFromUrlOptions copyRequest(String blockId, BlockBlobClient source) {
      String signature =
          source.generateSas(
              new BlobServiceSasSignatureValues(
                  OffsetDateTime.now(ZoneOffset.UTC).plusHours(1),
                  new BlobSasPermission().setReadPermission(true)));
      return new BlockBlobStageBlockFromUrlOptions(blockId, source.getBlobUrl() + "?" + signature);
    }
  }

  /** A shared access signature. */
  final class Signature implements Login {
    private final String query;

    Signature(String token) {
      query = token.replaceFirst("^\\?", "").replace("+", "%2B");
      if (!query.matches("(?=(.*&)?sig=)[\\w%&=:/.,~-]+") || query.contains("://")) {
        throw new InvalidOptionException(
            AzureOptions.SAS + " must be the query of a signed URL, such as sv=...&sig=...");
      }
    }

    @Override
    public void addTo(BlobServiceClientBuilder client, String account) {
      client.credential(new AzureSasCredential(query));
    }

    @Override
    public BlockBlobStageBlockFromUrlOptions copyRequest(String blockId, BlockBlobClient source) {
      return new BlockBlobStageBlockFromUrlOptions(blockId, source.getBlobUrl() + "?" + query);
    }
  }

  /** Tokens of Microsoft Entra. */
  final class Bearer implements Login {
    private static final TokenRequestContext STORAGE =
        new TokenRequestContext().addScopes("https://storage.azure.com/.default");

    private final TokenCredential tokens;
    private final SimpleTokenCache forCopies;

    Bearer(TokenCredential tokens) {
      this.tokens =
          request ->
              tokens
                  .getToken(request)
                  .timeout(Duration.ofMinutes(1))
                  .onErrorMap(AzureFailures.NoToken::new);
      this.forCopies = new SimpleTokenCache(() -> this.tokens.getToken(STORAGE));
    }

    @Override
    public void addTo(BlobServiceClientBuilder client, String account) {
      client.credential(tokens);
    }

    @Override
    public BlockBlobStageBlockFromUrlOptions copyRequest(String blockId, BlockBlobClient source) {
      String token = forCopies.getToken().blockOptional().orElseThrow().getToken();
      return new BlockBlobStageBlockFromUrlOptions(blockId, source.getBlobUrl())
          .setSourceAuthorization(new HttpAuthorization("Bearer", token));
    }
  }
}
